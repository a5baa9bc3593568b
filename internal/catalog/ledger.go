package catalog

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

// Batch is lines that are ready for the current generation of a table, but for their ids.
type Batch struct {
	Lines int
	Days  Days
	// Fields are the custom fields among them that no declared column took.
	Fields []models.Field
	// Claims get their ids here.
	Claims []models.Claim
	// Rushed says that the table is taking lines as fast as it can. Their part will then be merged
	// within seconds, so the indexes that a merge builds anew are left to it.
	Rushed bool
	// Fill gives what to insert, once the lines have ids that count up from first.
	Fill func(block *logdb.Block, first int64)
}

// Pending is a batch that has been recorded, and that must now be inserted.
type Pending struct {
	catalog *Catalog
	batchID int64
	insert  logdb.Insert
	tableID int64
}

// Open records a batch and gives its lines their ids. Inserts commit out of order and can
// half succeed, so this record is what later says which lines may exist.
func (c *Catalog) Open(ctx context.Context, table *Table, batch Batch, now time.Time) (*Pending, error) {
	entry := models.Batch{GenerationID: table.Current().ID, Lines: int64(batch.Lines), Oldest: math.MaxInt64, Open: true}
	var days []models.GenerationDay
	for _, day := range batch.Days {
		day.GenerationID = entry.GenerationID
		days = append(days, *day)
		entry.Oldest, entry.Newest = min(entry.Oldest, day.Oldest), max(entry.Newest, day.Newest)
	}
	var fields []models.Field
	err := c.meta.Write(ctx, func(tx *gorm.DB) error {
		var last int64
		counted := tx.Raw("UPDATE tables SET last_line_id = max(last_line_id, ?) + ? WHERE id = ? RETURNING last_line_id",
			now.UnixNano()-1, entry.Lines, table.ID).Scan(&last)
		if counted.Error != nil {
			return counted.Error
		}
		if counted.RowsAffected == 0 {
			return deleted()
		}
		entry.FirstLineID = last - entry.Lines + 1
		if err := tx.Create(&entry).Error; err != nil {
			return err
		}
		c.inFlight.Store(entry.ID, true) // before the commit, so that nothing ever settles it early
		for i := range batch.Claims {
			batch.Claims[i].BatchID, batch.Claims[i].TableID = entry.ID, table.ID
		}
		// Within the transaction, so that a recount of the fields cannot come in between.
		fields = table.Contents.unlisted(batch.Fields)
		for i := range fields {
			fields[i].TableID = table.ID
		}
		return recordContents(tx, batch.Claims, fields, days)
	})
	if err != nil {
		c.inFlight.Delete(entry.ID)
		if strings.Contains(err.Error(), "database or disk is full") { // the driver has no error value for it
			return nil, fault.Wrap(err, fault.Busy, "The disk that holds Logbay's records is full. An administrator can free some space.")
		}
		return nil, fmt.Errorf("record a batch: %w", err)
	}
	table.Contents.add(fields, days)
	generation := table.Current()
	insert := logdb.Insert{
		ID: insertID(generation.Name, entry.ID), Table: generation.Name, Rows: batch.Lines,
		Fill: func(block *logdb.Block) { batch.Fill(block, entry.FirstLineID) },
	}
	if batch.Rushed {
		insert.LeaveIndexes = generation.rebuiltIndexes()
	}
	return &Pending{c, entry.ID, insert, table.ID}, nil
}

func recordContents(tx *gorm.DB, claims []models.Claim, fields []models.Field, days []models.GenerationDay) error {
	if len(claims) > 0 {
		if err := tx.Create(claims).Error; err != nil {
			return err
		}
	}
	if len(fields) > 0 {
		if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(fields).Error; err != nil {
			return err
		}
	}
	return tx.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "generation_id"}, {Name: "day"}},
		DoUpdates: clause.Assignments(map[string]any{
			"oldest": gorm.Expr("min(oldest, excluded.oldest)"),
			"newest": gorm.Expr("max(newest, excluded.newest)"),
			"lines":  gorm.Expr("lines + excluded.lines"),
		}),
	}).Create(days).Error
}

// Insert writes the lines, and calls stored with the outcome before it closes the record, so that
// senders need not wait for that. If either step fails, the batch stays open until it is settled.
func (p *Pending) Insert(ctx context.Context, stored func(error)) {
	defer p.catalog.inFlight.Delete(p.batchID)
	err := p.catalog.logs.Insert(ctx, p.insert)
	stored(err)
	p.catalog.crowding.note(p.insert.Table, writing{inserts: 1, rushed: len(p.insert.LeaveIndexes) > 0, ongoing: true})
	if err == nil {
		_ = p.catalog.meta.Write(ctx, func(tx *gorm.DB) error { return closeBatch(tx, p.batchID) })
		p.catalog.announce(p.tableID)
	}
}

func insertID(generation string, batchID int64) string {
	return fmt.Sprintf("%s-%d", generation, batchID)
}

func closeBatch(tx *gorm.DB, id int64) error {
	return tx.Exec("UPDATE batches SET open = false WHERE id = ?", id).Error
}

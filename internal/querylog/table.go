package querylog

import (
	"context"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// schema declares every field, since a promotion would raise the revision and empty all caches.
func schema() models.Schema {
	s := models.Schema{OrderBy: []string{record.Timestamp}, Indexes: []models.Index{}}
	declare := func(of models.ColumnType, names ...string) {
		for _, name := range names {
			s.Columns = append(s.Columns, models.Column{Name: name, Type: of})
		}
	}
	declare(models.LabelColumn, "user", "via", "address", "origin", "kind", "table", tableIDs, "fingerprint", "outcome")
	declare(models.StringColumn, quotingFields()...)
	declare(models.FloatColumn, "elapsed_ms", "waited_ms", "engine_ms")
	declare(models.IntColumn, "range_seconds", "statements", "rows_read")
	declare(models.BoolColumn, "cached")
	return s
}

// tableIDs holds the mark of each table that a query read. A name can pass to another table, and an id cannot.
const tableIDs = "table_ids"

func mark(tableID int64) string { return fmt.Sprintf("[%d]", tableID) }

// quotingFields are those, beside the message, that hold any of a query's text.
func quotingFields() []string { return []string{"shape", "uses", "reason"} }

func (l *Log) prepareTable(ctx context.Context) error {
	unrecorded := func(*gorm.DB) error { return nil }
	settings := models.TableSettings{RetentionDays: l.cfg.KeptDays, DomainRetentionDays: map[string]int{}, CoreKeys: map[string][]string{}}
	table, err := l.cfg.Catalog.Table(ctx, models.QueryLogTableID)
	if err == nil && table.Settings.RetentionDays != l.cfg.KeptDays {
		return l.cfg.Catalog.Update(ctx, table.ID, func(catalog.Definition) (catalog.Definition, catalog.Note, error) {
			return catalog.Definition{Settings: settings, Schema: schema()}, unrecorded, nil
		})
	}
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	now := l.cfg.Now().UTC()
	err = l.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&models.Team{ID: models.ServerTeamID, Name: models.ServerTeam, CreatedAt: now}).Error
	})
	if err != nil {
		return err
	}
	return l.cfg.Catalog.Create(ctx, models.Table{
		ID: models.QueryLogTableID, Name: models.QueryLogTable, TeamID: models.ServerTeamID, Settings: settings, CreatedAt: now,
	}, schema(), unrecorded)
}

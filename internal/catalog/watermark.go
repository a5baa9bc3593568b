package catalog

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
)

// Progress says how far a table's lines have got, as _ids.
type Progress struct {
	// Watermark is the id below which every line that will ever be stored is. Inserts commit
	// out of order, so a reader that follows arrival stays below it, and then skips nothing.
	Watermark int64
	// Next is above the id of every line so far.
	Next int64
}

// Progress reads a table's from the ledger.
func (c *Catalog) Progress(ctx context.Context, tableID int64) (progress Progress, err error) {
	found := c.meta.Read(ctx).Raw(`SELECT last_line_id + 1 AS next, coalesce((
			SELECT min(first_line_id) FROM batches INDEXED BY open_batches JOIN generations ON generations.id = generation_id
			WHERE open AND table_id = tables.id), last_line_id + 1) AS watermark
		FROM tables WHERE id = ?`, tableID).Scan(&progress)
	if found.Error != nil {
		return progress, fmt.Errorf("read the watermark: %w", found.Error)
	}
	if found.RowsAffected == 0 {
		return progress, deleted()
	}
	return progress, nil
}

// TimesOf returns a range that holds the timestamps of the lines with those ids.
// It is all time for ids so old that their batches may have been pruned.
func (c *Catalog) TimesOf(ctx context.Context, tableID int64, ids Range, now int64) (Range, error) {
	if ids.From < now-int64(batchLifetime/2) {
		return AllTime(), nil
	}
	var times struct{ Oldest, Newest int64 }
	err := c.meta.Read(ctx).Raw(`SELECT coalesce(min(oldest), 0) AS oldest, coalesce(max(newest), -1) AS newest FROM batches
		WHERE generation_id IN (SELECT id FROM generations WHERE table_id = ?) AND first_line_id + lines > ? AND first_line_id < ?`,
		tableID, ids.From, ids.To).Scan(&times).Error
	return Range{times.Oldest, times.Newest + 1}, err
}

// AwaitArrivals returns once every line that will ever have an _id below that one is stored.
// It first moves the table's counter there, since a writer may have read its clock already, or have one that steps back.
func (c *Catalog) AwaitArrivals(ctx context.Context, tableID, below int64) error {
	for {
		progress, err := c.Progress(ctx, tableID)
		switch {
		case err != nil || progress.Watermark >= below:
			return err
		case progress.Next < below:
			err = c.meta.Write(ctx, func(tx *gorm.DB) error {
				return tx.Exec("UPDATE tables SET last_line_id = max(last_line_id, ?) WHERE id = ?", below-1, tableID).Error
			})
			if err != nil {
				return err
			}
		default:
			time.Sleep(25 * time.Millisecond)
		}
	}
}

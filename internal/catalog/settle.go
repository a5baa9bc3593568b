package catalog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

const (
	// keyLifetime is the day for which an Idempotency-Key holds, and an hour for the request to last.
	keyLifetime = 25 * time.Hour
	// A closed batch that no key refers to has done its work.
	batchLifetime = 10 * time.Minute
)

// Claims returns which lines of the requests with a key are stored. It first settles any of
// their batches that is open, so no request with that key may be running.
func (c *Catalog) Claims(ctx context.Context, tableID int64, key string) ([]models.Claim, error) {
	return c.settledClaims(ctx, "table_id = ? AND key = ? AND NOT held", tableID, key)
}

func (c *Catalog) settledClaims(ctx context.Context, conditions ...any) ([]models.Claim, error) {
	var claims []models.Claim
	find := func() error { return c.meta.Read(ctx).Find(&claims, conditions...).Error }
	if err := find(); err != nil || len(claims) == 0 {
		return nil, err
	}
	for _, claim := range claims {
		if err := c.settle(ctx, claim.BatchID); err != nil {
			return nil, err
		}
	}
	err := find()
	return claims, err
}

// EndClaims notes how many lines the request with a key had, where its last batch could not say so.
func (c *Catalog) EndClaims(ctx context.Context, tableID int64, key string, total int64) error {
	return c.meta.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec("UPDATE claims SET total = ? WHERE table_id = ? AND key = ?", total, tableID, key).Error
	})
}

// Settle closes the batches that a crash or a failed insert left open.
func (c *Catalog) Settle(ctx context.Context) error {
	var open []int64
	if err := c.meta.Read(ctx).Model(&models.Batch{}).Where("open").Pluck("id", &open).Error; err != nil {
		return err
	}
	for _, id := range open {
		if _, running := c.inFlight.Load(id); !running {
			if err := c.settle(ctx, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// Prune forgets the batches that nothing can ask about any more.
func (c *Catalog) Prune(ctx context.Context, now time.Time) error {
	// A line's id is also its arrival time.
	return c.meta.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec(`DELETE FROM batches WHERE NOT open AND first_line_id < ?
			AND NOT EXISTS (SELECT 1 FROM claims WHERE batch_id = batches.id AND (held OR batches.first_line_id >= ?))`,
			now.Add(-batchLifetime).UnixNano(), now.Add(-keyLifetime).UnixNano()).Error
	})
}

// settle reads which lines of an open batch exist, and cuts its claims down to those.
func (c *Catalog) settle(ctx context.Context, id int64) error {
	c.settling.Lock()
	defer c.settling.Unlock()
	var batch struct {
		models.Batch
		Name string
	}
	found := c.meta.Read(ctx).Raw(`SELECT batches.*, generations.name FROM batches
		JOIN generations ON generations.id = generation_id WHERE batches.id = ? AND open AND table_id IS NOT NULL`, id).Scan(&batch)
	if found.Error != nil || found.RowsAffected == 0 {
		return found.Error
	}
	stored, err := c.logs.StoredIDs(ctx, insertID(batch.Name, id), batch.Name, batch.FirstLineID, batch.FirstLineID+batch.Lines-1)
	if err != nil {
		return fmt.Errorf("settle batch %d: %w", id, err)
	}
	return c.meta.Write(ctx, func(tx *gorm.DB) error {
		var claims []models.Claim
		if err := tx.Find(&claims, "batch_id = ?", id).Error; err != nil {
			return err
		}
		for _, claim := range claims {
			save := tx.Save
			if claim.Runs = storedRuns(claim.Runs, batch.FirstLineID, stored); len(claim.Runs) == 0 {
				save = func(claim any) *gorm.DB { return tx.Delete(claim) }
			}
			if err := save(&claim).Error; err != nil {
				return err
			}
		}
		return closeBatch(tx, id)
	})
}

func storedRuns(planned []models.Run, firstID int64, stored []int64) []models.Run {
	var runs []models.Run
	for _, run := range planned {
		for i := range run.Count {
			if _, exists := slices.BinarySearch(stored, firstID+run.Offset+i); exists {
				runs = ExtendRuns(runs, run.Line+i, run.Offset+i)
			}
		}
	}
	return runs
}

// ExtendRuns notes that a request's line has that place in a batch.
func ExtendRuns(runs []models.Run, line, offset int64) []models.Run {
	if n := len(runs) - 1; n >= 0 && runs[n].Line+runs[n].Count == line && runs[n].Offset+runs[n].Count == offset {
		runs[n].Count++
		return runs
	}
	return append(runs, models.Run{Line: line, Offset: offset, Count: 1})
}

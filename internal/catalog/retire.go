package catalog

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

// sealTime is how long after a generation's successor began a writer may still start a batch in it.
// A writer gives up on a batch two minutes after it read the table's layout.
const sealTime = 3 * time.Minute

func sealed(successor models.Generation, now time.Time) bool {
	return now.Sub(successor.CreatedAt) > sealTime
}

// forgetEmptyDays takes the days that no longer hold a line out of the table's Contents.
func (c *Catalog) forgetEmptyDays(ctx context.Context, table *Table) error {
	// A batch counts itself into its days before its insert. So a day that had no open batch,
	// then had no partition, and still has the same count, is empty.
	var days []models.GenerationDay
	err := c.meta.Read(ctx).Raw(`SELECT * FROM generation_days AS days
		WHERE generation_id IN (SELECT id FROM generations WHERE table_id = ?) AND NOT EXISTS (
			SELECT 1 FROM batches INDEXED BY open_batches
			WHERE open AND generation_id = days.generation_id AND oldest <= days.newest AND newest >= days.oldest)`, table.ID).Scan(&days).Error
	if err != nil {
		return err
	}
	partitions, err := c.Partitions(ctx, table)
	if err != nil {
		return err
	}
	days = slices.DeleteFunc(days, func(day models.GenerationDay) bool {
		at := slices.IndexFunc(table.Generations, func(g *Generation) bool { return g.ID == day.GenerationID })
		return at < 0 || slices.ContainsFunc(partitions[table.ID], func(p logdb.Partition) bool {
			return p.Day == day.Day && p.Table == table.Generations[at].Name && p.Lines > 0
		})
	})
	if len(days) == 0 {
		return nil
	}
	return c.meta.Write(ctx, func(tx *gorm.DB) error {
		for _, day := range days {
			deleted := tx.Exec("DELETE FROM generation_days WHERE generation_id = ? AND day = ? AND lines = ?", day.GenerationID, day.Day, day.Lines)
			if deleted.Error != nil {
				return deleted.Error
			}
			if deleted.RowsAffected > 0 {
				table.Contents.removeDay(day) // before the commit, so that no batch comes between
			}
		}
		return nil
	})
}

// retireGenerations drops the generations that hold no line and can get none, unless a batch or an erasure may still ask about them.
func (c *Catalog) retireGenerations(ctx context.Context, now time.Time) error {
	const unused = `NOT EXISTS (SELECT 1 FROM generation_days WHERE generation_id = generations.id)
		AND NOT EXISTS (SELECT 1 FROM batches WHERE generation_id = generations.id)
		AND NOT EXISTS (SELECT 1 FROM erasures WHERE table_id = generations.table_id AND finished_at IS NULL)`
	var candidates []struct {
		Retiring  int64
		Successor models.Generation `gorm:"embedded"`
	}
	err := c.meta.Read(ctx).Raw(`SELECT generations.id AS retiring, successor.created_at FROM generations
		JOIN generations AS successor ON successor.id = (
			SELECT min(id) FROM generations AS later WHERE later.table_id = generations.table_id AND later.id > generations.id)
		WHERE ` + unused).Scan(&candidates).Error
	var ids []int64
	for _, candidate := range candidates {
		if sealed(candidate.Successor, now) {
			ids = append(ids, candidate.Retiring)
		}
	}
	if err != nil || len(ids) == 0 {
		return err
	}
	err = c.abandon(ctx, func(tx *gorm.DB) error {
		return tx.Exec("UPDATE generations SET table_id = NULL WHERE id IN ? AND "+unused, ids).Error
	})
	if err == nil {
		_, err = c.dropAbandoned(ctx)
	}
	return err
}

// abandon makes a change that leaves generations without a table.
func (c *Catalog) abandon(ctx context.Context, change func(tx *gorm.DB) error) error {
	c.expiring.Lock()
	defer c.expiring.Unlock()
	c.altering.Lock()
	defer c.altering.Unlock()
	return c.meta.Change(ctx, change)
}

// dropAbandoned reports whether there were any. It takes no lock that a writer may wait for, since a large table is slow to drop.
func (c *Catalog) dropAbandoned(ctx context.Context) (dropped bool, err error) {
	var orphans []models.Generation
	if err := c.meta.Read(ctx).Find(&orphans, "table_id IS NULL").Error; err != nil {
		return false, err
	}
	for _, orphan := range orphans {
		if err := c.logs.DropTable(ctx, orphan.Name); err != nil {
			return false, err
		}
		if err := c.meta.Write(ctx, func(tx *gorm.DB) error { return tx.Delete(&orphan).Error }); err != nil {
			return false, err
		}
	}
	return len(orphans) > 0, nil
}

package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

// These are the steps of an erasure. Each can be repeated, does not wait for the server's
// background work, and works on a dropped table too.

// DeleteLines reports whether the lines with some _ids, in order, are gone from every generation. If not, it sees to it.
func (c *Catalog) DeleteLines(ctx context.Context, tableID int64, ids []int64) (gone bool, err error) {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return false, err
	}
	if running, err := c.rewriting(ctx, table.physicalNames()); running || err != nil {
		return false, err
	}
	gone, condition := true, logdb.HasID(ids)
	for _, generation := range table.Generations {
		holds, err := c.logs.Holds(ctx, generation.Name, condition)
		if holds {
			gone, err = false, c.logs.StartDeleting(ctx, generation.Name, condition)
		}
		if err != nil {
			return false, err
		}
	}
	return gone, nil
}

// ForgetUnused takes the days and the fields that no line has any more out of a table's Contents.
// A field's name may be as secret as a value.
func (c *Catalog) ForgetUnused(ctx context.Context, tableID int64) error {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return err
	}
	if err := c.forgetEmptyDays(ctx, table); err != nil {
		return err
	}
	return c.forgettingExtractions(ctx, table, func() error { return c.recountFields(ctx, table) })
}

// StoredDomains are those of a table that have lines on disk.
func (c *Catalog) StoredDomains(ctx context.Context, tableID int64) (map[string]bool, error) {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return nil, err
	}
	partitions, err := c.Partitions(ctx, table)
	stored := map[string]bool{}
	for _, partition := range partitions[tableID] {
		domains, err := c.logs.Domains(ctx, partition)
		if err != nil {
			return nil, err
		}
		for _, domain := range domains {
			stored[domain] = true
		}
	}
	return stored, err
}

// DropUnusedColumns reports whether the promoted columns of forgotten fields are gone. If not, it sees to it.
// Writers name every column of the generation that they know, so one is only dropped from a sealed generation.
func (c *Catalog) DropUnusedColumns(ctx context.Context, tableID int64, now time.Time) (gone bool, err error) {
	if gone, err = c.demoteUnused(ctx, tableID, now); !gone || err != nil {
		return false, err
	}
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return false, err
	}
	for _, generation := range table.Generations[:len(table.Generations)-1] {
		stored, err := c.logs.ColumnNames(ctx, generation.Name)
		if err != nil {
			return false, err
		}
		var drops []string
		for _, name := range stored {
			if strings.HasPrefix(name, columnPrefix) && !slices.ContainsFunc(generation.Columns, func(known Column) bool { return known.Name == name }) {
				drops = append(drops, "INDEX IF EXISTS "+name+bloomSuffix, "INDEX IF EXISTS "+name+extremesSuffix, "COLUMN "+name)
			}
		}
		if len(drops) > 0 {
			return false, c.logs.StartDropping(ctx, generation.Name, drops)
		}
	}
	running, err := c.rewriting(ctx, table.physicalNames())
	return !running && err == nil, err
}

// demoteUnused reports whether the records name no promoted column of a forgotten field.
func (c *Catalog) demoteUnused(ctx context.Context, tableID int64, now time.Time) (done bool, err error) {
	c.altering.Lock()
	defer c.altering.Unlock()
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return false, err
	}
	for i, generation := range slices.Backward(table.Generations) {
		used := slices.DeleteFunc(slices.Clone(generation.Promoted), func(column models.Column) bool { return table.forgotten(newColumn(column, true)) })
		switch {
		case len(used) == len(generation.Promoted):
		case generation == table.Current():
			next := models.Generation{Schema: generation.Schema, Promoted: used}
			return false, c.withGeneration(ctx, table.OwnName(), next, func(*gorm.DB) (int64, error) { return tableID, nil })
		case sealed(table.Generations[i+1].Generation, now):
			return false, c.meta.Change(ctx, func(tx *gorm.DB) error {
				return tx.Model(&models.Generation{ID: generation.ID}).Select("promoted").Updates(&models.Generation{Promoted: used}).Error
			})
		default:
			return false, nil
		}
	}
	return true, nil
}

// ForgetRewrites removes the server's records of what it rewrote in a table. It returns the time to give to Traces.
func (c *Catalog) ForgetRewrites(ctx context.Context, tableID int64) (int64, error) {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return 0, err
	}
	return c.logs.ForgetRewrites(ctx, table.physicalNames())
}

// Traces is where lines that were deleted may still be on disk.
type Traces struct {
	// OldParts go by themselves. DetachedParts are an operator's to look into.
	OldParts, DetachedParts bool
}

// Traces looks for those of the lines that a table had lost by some time.
func (c *Catalog) Traces(ctx context.Context, tableID, rewrittenAt int64) (traces Traces, err error) {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return traces, err
	}
	if traces.OldParts, err = c.logs.HasOldParts(ctx, table.physicalNames(), rewrittenAt); err != nil {
		return traces, err
	}
	traces.DetachedParts, err = c.logs.HasDetachedParts(ctx, table.physicalNames())
	return traces, err
}

// AwaitBatches returns once every line that has its _id by now is stored, or never will be.
func (c *Catalog) AwaitBatches(ctx context.Context, tableID int64) error {
	start, err := c.Progress(ctx, tableID)
	for progress := start; err == nil && progress.Watermark < start.Next; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
		if err = c.Settle(ctx); err == nil {
			progress, err = c.Progress(ctx, tableID)
		}
	}
	return err
}

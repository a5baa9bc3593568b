package catalog

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
)

// Drop puts a table out of use and frees its name. It keeps all that it has, until Restore or Purge.
func (c *Catalog) Drop(ctx context.Context, id int64, by string, now time.Time, note Note) error {
	return c.meta.Change(ctx, func(tx *gorm.DB) error {
		return noted(tx.Exec("UPDATE tables SET name = name || '#' || id, dropped_at = ?, dropped_by = ? WHERE id = ? AND dropped_at IS NULL",
			now.UTC(), by, id), tx, note)
	})
}

// Restore puts a dropped table back in use, under a name that must have been checked.
func (c *Catalog) Restore(ctx context.Context, id int64, name string, note Note) error {
	return explainTaken(name, c.meta.Change(ctx, func(tx *gorm.DB) error {
		return noted(tx.Exec("UPDATE tables SET name = ?, dropped_at = NULL, dropped_by = '' WHERE id = ? AND dropped_at IS NOT NULL", name, id), tx, note)
	}))
}

// Purge deletes a dropped table for good, with its lines, tokens and shares. If the server is away, Reconcile finishes that.
func (c *Catalog) Purge(ctx context.Context, id int64, note Note) error {
	err := c.abandon(ctx, func(tx *gorm.DB) error {
		return noted(tx.Exec("DELETE FROM tables WHERE id = ? AND dropped_at IS NOT NULL", id), tx, note)
	})
	if err != nil {
		return err
	}
	c.contents.Delete(id)
	if err := c.finishPurges(context.WithoutCancel(ctx)); !fault.Is(err, fault.Busy) {
		return err
	}
	return nil
}

func (c *Catalog) finishPurges(ctx context.Context) error {
	if dropped, err := c.dropAbandoned(ctx); !dropped {
		return err
	}
	return c.meta.Scrub(ctx) // of the names of their fields
}

// noted writes the note of a change to one table, unless somebody else came first.
func noted(change, tx *gorm.DB, note Note) error {
	switch {
	case change.Error != nil:
		return change.Error
	case change.RowsAffected == 0:
		return fault.New(fault.NotFound, "The table has just been dropped, restored or purged by somebody else.")
	}
	return note(tx)
}

// CheckFree fails as Create does if a name is taken.
func (c *Catalog) CheckFree(ctx context.Context, name string) error {
	var tables int64
	if err := c.meta.Read(ctx).Table("tables").Where("name = ?", name).Count(&tables).Error; err != nil || tables == 0 {
		return err
	}
	return explainTaken(name, gorm.ErrDuplicatedKey)
}

func explainTaken(name string, err error) error {
	if !errors.Is(err, gorm.ErrDuplicatedKey) {
		return err
	}
	taken := fault.New(fault.Conflict, "The name %q is taken. All teams share one set of table names, so choose another.", name)
	taken.Field = "name"
	return taken
}

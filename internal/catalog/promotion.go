package catalog

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

const (
	// MaxPromoted bounds a generation's promoted columns, since each costs every insert something.
	MaxPromoted = 128
	// renewalAge keeps senders whose fields keep changing from giving every read many generations.
	renewalAge = 24 * time.Hour
)

// CanPromote reports whether the generation has room for a column, or is old enough to make way for one that has.
func (g *Generation) CanPromote(now time.Time) bool {
	return len(g.Promoted) < MaxPromoted || now.Sub(g.CreatedAt) >= renewalAge
}

// Promote gives custom fields columns of their own in the current generation, as far as MaxPromoted
// allows. If that is full, they get them in a new generation, which does without the idle columns.
func (c *Catalog) Promote(ctx context.Context, id int64, fields, idle []models.Column, now time.Time) error {
	c.altering.Lock()
	defer c.altering.Unlock()
	table, err := c.Table(ctx, id)
	if err != nil {
		return err
	}
	current := table.Current()
	promoted := slices.Clone(current.Promoted)
	renew := len(promoted) >= MaxPromoted && current.CanPromote(now)
	if renew {
		promoted = slices.DeleteFunc(promoted, func(column models.Column) bool { return slices.Contains(idle, column) })
	}
	var added []Column
	for _, field := range fields {
		column := newColumn(field, true)
		if _, done := current.PromotedColumn(field.Name, KindOf(column.Type)); !done && len(promoted) < MaxPromoted {
			promoted, added = append(promoted, field), append(added, column)
		}
	}
	if len(added) == 0 {
		return nil
	}
	if renew {
		next := models.Generation{Schema: current.Schema, Promoted: promoted, CreatedAt: now}
		return c.withGeneration(ctx, table.Name, next, func(*gorm.DB) (int64, error) { return id, nil })
	}
	if err := c.logs.Exec(ctx, current.addStatement(added)); err != nil {
		return err
	}
	return c.meta.Change(ctx, func(tx *gorm.DB) error {
		return tx.Model(&models.Generation{ID: current.ID}).Select("promoted").Updates(&models.Generation{Promoted: promoted}).Error
	})
}

package catalog

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

// MaxPromoted bounds a generation's promoted columns, since each costs every insert something.
const MaxPromoted = 64

// Promote gives custom fields columns of their own in the current generation, as far as MaxPromoted allows.
func (c *Catalog) Promote(ctx context.Context, id int64, fields []models.Column) error {
	c.altering.Lock()
	defer c.altering.Unlock()
	table, err := c.Table(ctx, id)
	if err != nil {
		return err
	}
	current := table.Current()
	promoted := slices.Clone(current.Promoted)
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
	if err := c.logs.Exec(ctx, current.addStatement(added)); err != nil {
		return err
	}
	return c.meta.Change(ctx, func(tx *gorm.DB) error {
		return tx.Model(&models.Generation{ID: current.ID}).Select("promoted").Updates(&models.Generation{Promoted: promoted}).Error
	})
}

package catalog

import (
	"context"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

// HeldClaims is Claims for a sequence, such as a Kafka partition. It leaves out those that end before a line.
func (c *Catalog) HeldClaims(ctx context.Context, tableID int64, key string, from int64) ([]models.Claim, error) {
	return c.settledClaims(ctx, "table_id = ? AND key = ? AND held AND through >= ?", tableID, key, from)
}

// ReleaseClaims forgets, for each sequence, the claims that end before a line, as those will not be sent again.
func (c *Catalog) ReleaseClaims(ctx context.Context, tableID int64, before map[string]int64) error {
	if len(before) == 0 {
		return nil
	}
	return c.meta.Write(ctx, func(tx *gorm.DB) error {
		for key, line := range before {
			if err := tx.Delete(&models.Claim{}, "table_id = ? AND key = ? AND held AND through < ?", tableID, key, line).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/logbay/logbay/models"
)

// Outlines reads many tables at once, by id, for a list. Dropped ones are left out. They have their records
// and those of their Generations, but no Columns and no Contents, so lines cannot be read or written with them.
func (c *Catalog) Outlines(ctx context.Context, ids []int64) (map[int64]*Table, error) {
	// As one value, the ids are not bound by SQLite's limit on variables.
	const among = "IN (SELECT value FROM json_each(?))"
	list, _ := json.Marshal(ids) // numbers always can be
	var tables []models.Table
	var generations []models.Generation
	err := errors.Join(
		c.meta.Read(ctx).Find(&tables, "dropped_at IS NULL AND id "+among, string(list)).Error,
		c.meta.Read(ctx).Select("id", "table_id", "name", "schema").Order("id").Find(&generations, "table_id "+among, string(list)).Error)
	if err != nil {
		return nil, fmt.Errorf("list tables: %w", err)
	}
	byTable := map[int64][]*Generation{}
	for _, generation := range generations {
		byTable[*generation.TableID] = append(byTable[*generation.TableID], &Generation{Generation: generation})
	}
	outlines := make(map[int64]*Table, len(tables))
	for _, table := range tables {
		if len(byTable[table.ID]) > 0 {
			outlines[table.ID] = &Table{Table: table, Generations: byTable[table.ID]}
		}
	}
	return outlines, nil
}

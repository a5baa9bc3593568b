package lookups

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// RowsRequest asks for rows in the order of their keys.
type RowsRequest struct {
	Prefix string `query:"prefix"`
	// Cursor is the key after which to start.
	Cursor string `query:"cursor"`
	Limit  int    `query:"limit"` // the default is 100
}

// Page is some of a table's rows, each by column. A row lacks the columns in which it has no value.
type Page struct {
	Rows []map[string]string `json:"rows"`
	// NextCursor is nil on the last page.
	NextCursor *string `json:"next_cursor"`
}

// Rows lists a table's.
func (s *Service) Rows(ctx context.Context, who access.Principal, name string, req RowsRequest) (Page, error) {
	page := Page{Rows: []map[string]string{}}
	table, err := s.find(ctx, who, access.Read, name)
	if err != nil {
		return page, err
	}
	if req.Limit < 0 || req.Limit > MaxRows {
		return page, fault.InField("limit", "The limit must be from 1 to %d.", MaxRows)
	}
	limit := cmp.Or(req.Limit, 100)
	var rows []models.LookupRow
	err = s.cfg.Meta.Read(ctx).Order("key").Limit(limit+1).
		Find(&rows, "lookup_id = ? AND NOT deleted AND key > ? AND instr(key, ?) = 1", table.ID, req.Cursor, req.Prefix).Error
	if len(rows) > limit {
		rows, page.NextCursor = rows[:limit], &rows[limit-1].Key
	}
	for _, row := range rows {
		cells := map[string]string{table.KeyColumn: row.Key}
		if err := json.Unmarshal([]byte(row.Cells), &cells); err != nil {
			return page, err
		}
		page.Rows = append(page.Rows, cells)
	}
	return page, err
}

package lookups

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Outcome counts what a write did.
type Outcome struct {
	// Stored and Deleted count keys. Stale counts the rows that lost to a newer version, or were there already.
	Stored  int `json:"stored"`
	Deleted int `json:"deleted"`
	Stale   int `json:"stale"`
	// Rows is how many the table has now.
	Rows int `json:"rows"`
}

// Write takes the rows of a file, all or none. With replace, it deletes the keys that the file lacks. It is for a team's editors.
func (s *Service) Write(ctx context.Context, who access.Principal, name string, body io.Reader, replace bool) (Outcome, error) {
	table, err := s.find(ctx, who, access.Write, name)
	if err != nil {
		return Outcome{}, err
	}
	updates, err := readUpdates(table, body)
	if err != nil {
		return Outcome{}, err
	}
	return s.apply(ctx, table.ID, updates, replace, auditRows(who))
}

// DeleteRow deletes whatever version of a key the table has.
func (s *Service) DeleteRow(ctx context.Context, who access.Principal, name, key string) (Outcome, error) {
	table, err := s.find(ctx, who, access.Write, name)
	if err != nil {
		return Outcome{}, err
	}
	if key == "" {
		return Outcome{}, fault.InField("key", "Name the row to delete, as in key=web-1.")
	}
	return s.apply(ctx, table.ID, []update{deletion(key)}, false, auditRows(who))
}

func deletion(key string) update {
	return update{row: models.LookupRow{Key: key, Deleted: true}, present: true}
}

func auditRows(who access.Principal) func(*gorm.DB, models.Lookup, Outcome) error {
	return func(tx *gorm.DB, table models.Lookup, outcome Outcome) error {
		if outcome.Stored+outcome.Deleted == 0 {
			return nil
		}
		return event(who, table, "lookup.write", fmt.Sprintf("%d stored, %d deleted", outcome.Stored, outcome.Deleted)).Record(tx)
	}
}

// apply merges before it starts to write, since other writers of the records wait for its transaction. also is a part of that.
func (s *Service) apply(ctx context.Context, id int64, updates []update, replace bool, also func(*gorm.DB, models.Lookup, Outcome) error) (Outcome, error) {
	state := s.stateOf(id)
	state.writing.Lock()
	defer state.writing.Unlock()
	m, err := s.startMerge(ctx, id, updates, replace)
	if err != nil {
		return Outcome{}, err
	}
	changed, outcome, err := m.merge(updates, replace)
	if err != nil {
		return Outcome{}, err
	}
	rows := make([][4]any, len(changed))
	for i, row := range changed {
		rows[i] = [4]any{row.Key, row.Version, row.Deleted, row.Cells}
	}
	err = s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if len(rows) > 0 {
			if err := storeRows(tx, &m.table, rows); err != nil {
				return err
			}
		}
		return also(tx, m.table, outcome)
	})
	if err == nil && m.table.DeletedRows > 2*MaxRows {
		err = s.forgetOldDeletions(ctx, m.table)
	}
	return outcome, err
}

func (s *Service) startMerge(ctx context.Context, id int64, updates []update, all bool) (*merger, error) {
	m := &merger{now: s.cfg.Now().UTC(), stored: map[string]models.LookupRow{}}
	if err := s.cfg.Meta.Read(ctx).Limit(1).Find(&m.table, id).Error; err != nil {
		return nil, err
	}
	wanted := s.cfg.Meta.Read(ctx).Where("lookup_id = ?", id)
	if !all {
		keys := map[string]bool{}
		for _, u := range updates {
			keys[u.row.Key] = true
		}
		list, _ := json.Marshal(slices.Collect(maps.Keys(keys))) // texts cannot fail
		wanted = wanted.Where("key IN (SELECT value FROM json_each(?))", string(list))
	}
	var rows []models.LookupRow
	err := wanted.Find(&rows).Error
	for _, row := range rows {
		m.stored[row.Key] = row
	}
	return m, err
}

func storeRows(tx *gorm.DB, table *models.Lookup, rows [][4]any) error {
	list, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	table.Revision++
	raised := tx.Model(table).Where("revision = ?", table.Revision-1).
		Select("columns", "revision", "live_rows", "deleted_rows", "bytes", "changed_at").Updates(table)
	if raised.Error != nil {
		return raised.Error
	} else if table.ID == 0 || raised.RowsAffected == 0 {
		return fault.New(fault.Conflict, "The lookup table was changed or deleted meanwhile. Send the rows again.")
	}
	return tx.Exec(`INSERT OR REPLACE INTO lookup_rows (lookup_id, key, version, deleted, cells, revision)
		SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, ? FROM json_each(?)`, table.ID, table.Revision, string(list)).Error
}

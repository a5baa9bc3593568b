package lookups

import (
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// merger works out what some updates make of a table.
type merger struct {
	table models.Lookup
	now   time.Time
	// stored has the rows of all keys that the updates may touch, and won those that are to take their places.
	stored, won map[string]models.LookupRow
}

// merge returns the rows that change, by key, and brings the table's columns and counts up to date.
func (m *merger) merge(updates []update, replace bool) (changed []models.LookupRow, outcome Outcome, err error) {
	m.won = map[string]models.LookupRow{}
	named := map[string]bool{}
	for _, u := range updates {
		if named[u.row.Key] = true; !m.take(u) {
			outcome.Stale++
		}
	}
	if replace {
		for key := range m.stored {
			if !named[key] {
				m.take(deletion(key))
			}
		}
		m.dropUnusedColumns()
	}
	for _, key := range slices.Sorted(maps.Keys(m.won)) {
		row := m.won[key]
		old, existed := m.stored[key]
		if existed {
			m.count(old, -1)
		}
		if m.count(row, 1); !row.Deleted {
			outcome.Stored++
		} else if existed && !old.Deleted {
			outcome.Deleted++
		}
		changed = append(changed, row)
	}
	outcome.Rows, m.table.ChangedAt = m.table.LiveRows, m.now
	if m.table.LiveRows > MaxRows || m.table.Bytes > MaxBytes || len(m.table.Columns) > MaxColumns {
		err = fault.New(fault.TooLarge, "A lookup table holds up to %d rows, %d columns and %d MiB, and these rows would take it past that. No row was changed.",
			MaxRows, MaxColumns, MaxBytes>>20)
	}
	return changed, outcome, err
}

// take keeps an update if it is newer than its key's row.
func (m *merger) take(u update) bool {
	row := u.row
	old, exists := m.won[row.Key]
	if !exists {
		old, exists = m.stored[row.Key]
	}
	switch {
	case !u.present:
	case row.Deleted && (!exists || old.Deleted), exists && row.Cells == old.Cells && m.table.Topic == "":
		return false
	case m.table.VersionColumn != "":
		row.Version = old.Version // the clock is no version of the sender's, and would outrank all later ones
	default:
		row.Version = max(m.now.UnixNano(), old.Version+1)
	}
	if exists && !newer(row, old) {
		return false
	}
	m.won[row.Key] = row
	for _, column := range u.columns {
		if len(m.table.Columns) <= 2*MaxColumns && !slices.Contains(m.table.Columns, column) {
			m.table.Columns = append(m.table.Columns, column)
		}
	}
	return true
}

func (m *merger) count(row models.LookupRow, sign int) {
	if m.table.Bytes += sign * bytesOf(row); row.Deleted {
		m.table.DeletedRows += sign
	} else {
		m.table.LiveRows += sign
	}
}

// dropUnusedColumns needs all the table's rows.
func (m *merger) dropUnusedColumns() {
	rows, used := maps.Clone(m.stored), map[string]bool{}
	maps.Copy(rows, m.won)
	for _, row := range rows {
		gjson.Parse(row.Cells).ForEach(func(column, _ gjson.Result) bool {
			used[column.Str] = true
			return true
		})
	}
	if len(used) <= MaxColumns {
		m.table.Columns = slices.DeleteFunc(m.table.Columns, func(column string) bool { return !used[column] })
	}
}

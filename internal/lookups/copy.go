package lookups

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Open returns a table that who may read, once the engine has every row that was written before the call.
func (s *Service) Open(ctx context.Context, who access.Principal, name string) (models.Lookup, error) {
	table, err := s.find(ctx, who, access.Read, name)
	if err == nil {
		err = s.updateCopy(ctx, table)
	}
	if err != nil {
		return models.Lookup{}, err
	}
	return table, nil
}

// updateCopy sends the engine the rows that changed. What an earlier process left there is not trusted, so it needs no syncing.
func (s *Service) updateCopy(ctx context.Context, table models.Lookup) error {
	state := s.stateOf(table.ID)
	state.copying.Lock()
	defer state.copying.Unlock()
	ctx = context.WithoutCancel(ctx) // others are waiting for the same rows
	if state.copied == nil {
		if err := s.dropCopy(ctx, table.ID); err != nil {
			return err
		}
		state.copied = new(int64)
	}
	if *state.copied >= table.Revision {
		return nil
	}
	var rows []models.LookupRow
	if err := s.cfg.Meta.Read(ctx).Find(&rows, "lookup_id = ? AND revision > ?", table.ID, *state.copied).Error; err != nil || len(rows) == 0 {
		return err
	}
	err := s.cfg.Logs.Insert(ctx, logdb.Insert{ID: rand.Text(), Table: query.LookupRows, Rows: len(rows), Fill: func(block *logdb.Block) { fill(block, rows) }})
	if err == nil {
		*state.copied = table.Revision
	}
	return err
}

func fill(block *logdb.Block, rows []models.LookupRow) {
	lookup, revision := block.Column("lookup", models.IntColumn, false), block.Column("revision", models.IntColumn, false)
	key, deleted := block.Column("key", models.StringColumn, false), block.Column("deleted", models.BoolColumn, false)
	cells := block.MapColumn("cells", models.StringColumn)
	for i, row := range rows {
		lookup.Set(i, &record.Value{Int: row.LookupID})
		revision.Set(i, &record.Value{Int: row.Revision})
		key.Set(i, new(record.Text(row.Key)))
		deleted.Set(i, &record.Value{Kind: record.Bool, Bool: row.Deleted})
		gjson.Parse(row.Cells).ForEach(func(column, text gjson.Result) bool {
			cells.Add(i, column.Str, new(record.Text(text.Str)))
			return true
		})
	}
}

func (s *Service) dropCopy(ctx context.Context, id int64) error {
	err := s.cfg.Logs.Exec(ctx, fmt.Sprintf(`CREATE TABLE IF NOT EXISTS %s (lookup Int64, key String, revision Int64, deleted Bool, cells %s)
		ENGINE = ReplacingMergeTree(revision) PARTITION BY lookup ORDER BY (lookup, key)`, query.LookupRows, logdb.MapType(models.StringColumn)))
	if err != nil {
		return err
	}
	return s.cfg.Logs.Exec(ctx, fmt.Sprintf("ALTER TABLE %s DROP PARTITION %d", query.LookupRows, id))
}

// forgetOldDeletions keeps the last MaxRows. The engine must know of a deletion before the records forget it,
// and may forget it only when no older version is left there.
func (s *Service) forgetOldDeletions(ctx context.Context, table models.Lookup) error {
	if err := s.updateCopy(ctx, table); err != nil {
		return err
	}
	for _, statement := range []string{"OPTIMIZE TABLE %s PARTITION %d FINAL SETTINGS optimize_throw_if_noop = 1", "ALTER TABLE %s DELETE IN PARTITION %d WHERE deleted SETTINGS mutations_sync = 1"} {
		if err := s.cfg.Logs.Exec(ctx, fmt.Sprintf(statement, query.LookupRows, table.ID)); err != nil {
			return err
		}
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Exec(`DELETE FROM lookup_rows WHERE lookup_id = ? AND key IN
				(SELECT key FROM lookup_rows WHERE lookup_id = ? AND deleted ORDER BY revision DESC LIMIT -1 OFFSET ?)`, table.ID, table.ID, MaxRows).Error,
			tx.Model(&table).Update("deleted_rows", MaxRows).Error)
	})
}

package metadb

import (
	"context"
	"fmt"

	"github.com/logbay/logbay/internal/fault"
)

// Scrub removes the traces of deleted records, which SQLite leaves in free space and in its write-ahead log.
// Writers wait while the file is rebuilt.
func (db *DB) Scrub(ctx context.Context) error {
	var checkpoint struct{ Busy bool }
	err := db.writer.WithContext(ctx).Exec("VACUUM").Error
	if err == nil {
		err = db.writer.WithContext(ctx).Raw("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&checkpoint).Error
	}
	if err != nil {
		return fmt.Errorf("scrub the records: %w", err)
	}
	if checkpoint.Busy {
		return fault.New(fault.Busy, "Another program is reading Logbay's records, so their write-ahead log cannot be emptied yet.")
	}
	return nil
}

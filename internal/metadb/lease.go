package metadb

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// Lease reports whether holder may run job until now plus term. A holder can always take
// its own lease again, so a restart does not wait for the old one to run out.
func (db *DB) Lease(ctx context.Context, job, holder string, now time.Time, term time.Duration) (held bool, err error) {
	err = db.Write(ctx, func(tx *gorm.DB) error {
		result := tx.Exec(`INSERT INTO leases (job, holder, expires_at) VALUES (?, ?, ?)
			ON CONFLICT (job) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
			WHERE leases.holder = excluded.holder OR leases.expires_at <= ?`, job, holder, now.Add(term).Unix(), now.Unix())
		held = result.RowsAffected == 1
		return result.Error
	})
	return held, err
}

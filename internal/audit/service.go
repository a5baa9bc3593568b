package audit

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/metadb"
)

// Config is what a Service needs.
type Config struct {
	Meta   *metadb.DB
	Access *access.Control
	// KeptDays is how long entries are kept, or 0 for ever.
	KeptDays int
	Now      func() time.Time
}

// Service holds the package's use cases.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// Prune removes the entries that are past their time.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	// Every batch of logs waits for the same writer, so each transaction is short.
	const step = 500
	cutoff := now.AddDate(0, 0, -s.cfg.KeptDays).UnixMilli()
	for more := s.cfg.KeptDays > 0; more; {
		err := s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
			done := tx.Exec("DELETE FROM audit_entries WHERE id IN (SELECT id FROM audit_entries WHERE created_at < ? LIMIT ?)", cutoff, step)
			more = done.RowsAffected == step
			return done.Error
		})
		if err != nil {
			return fmt.Errorf("prune the audit log: %w", err)
		}
	}
	return nil
}

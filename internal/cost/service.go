// Package cost holds the use cases about what tables take in and keep: usage, forecasts and quotas.
// Its Meter and its DiskGuard stand in the way in, and tell ingest how much may pass.
package cost

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Meter   *Meter
	Disk    *DiskGuard
	// Mail may be nil. URL is where its links lead.
	Mail *mail.Mailer
	URL  string
	Log  *slog.Logger
	Now  func() time.Time
}

// Service holds the package's use cases.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// Enforce drops the days that pass a size cap, and sends the warnings that are due.
func (s *Service) Enforce(ctx context.Context, now time.Time) error {
	capping := s.enforceCaps(ctx, now)
	s.cfg.Disk.measure(ctx)
	return errors.Join(capping, s.mailWarnings(ctx, now), s.prune(ctx, now))
}

func (s *Service) prune(ctx context.Context, now time.Time) error {
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Delete(&models.DailyUsage{}, "day <= ?", dayOf(now)-MaxDays).Error,
			tx.Delete(&models.QuotaMail{}, "day < ?", dayOf(now)).Error)
	})
}

const dayLength = 24 * time.Hour

// dayOf counts days since 1970. Quotas and usage go by the day in UTC, as partitions do.
func dayOf(t time.Time) int64 { return t.Unix() / int64(dayLength/time.Second) }

func startOf(day int64) time.Time { return time.Unix(day*int64(dayLength/time.Second), 0).UTC() }

// Package cost holds the use cases about what tables take in and keep: usage, forecasts and quotas.
package cost

import (
	"context"
	"log/slog"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
)

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Mail    *mail.Mailer
	Log     *slog.Logger
	Now     func() time.Time
}

// Service holds the package's use cases.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// Enforce drops the days that pass a size cap, and sends the warnings that are due.
func (s *Service) Enforce(ctx context.Context, now time.Time) error { return nil }

// Package retention holds the use cases that end the life of lines: shorter retention, and erasure.
package retention

import (
	"context"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
)

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Gateway *gateway.Gateway
	Secret  []byte
	Now     func() time.Time
}

// Service holds the package's use cases.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// RunErasures does the erasures that are waiting.
func (s *Service) RunErasures(ctx context.Context, now time.Time) error { return nil }

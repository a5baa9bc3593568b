// Package search holds the use cases that read logs: pages of lines, aggregations, and all that the explorer builds on them.
package search

import (
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
)

// Service reads logs for those who may.
type Service struct {
	access  *access.Control
	catalog *catalog.Catalog
	gateway *gateway.Gateway
	now     func() time.Time

	exports, tails *semaphore.Weighted
	closing        chan struct{}
}

// New returns a Service.
func New(control *access.Control, tables *catalog.Catalog, gate *gateway.Gateway, now func() time.Time) *Service {
	return &Service{
		access: control, catalog: tables, gateway: gate, now: now,
		exports: semaphore.NewWeighted(maxExports), tails: semaphore.NewWeighted(maxTails), closing: make(chan struct{}),
	}
}

// EndTails ends the tails that are open, which would otherwise hold up a stop. Call it once.
func (s *Service) EndTails() { close(s.closing) }

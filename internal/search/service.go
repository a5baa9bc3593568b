// Package search holds the use cases that read logs: pages of lines, aggregations, and all that the explorer builds on them.
package search

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/recent"
	"github.com/logbay/logbay/internal/usersql"
)

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Gateway *gateway.Gateway
	Lookups Lookups
	// Cache may be nil.
	Cache *gateway.Cache
	Now   func() time.Time
	// OtherTables, if set, has the tables that SQL can read beside those of logs.
	OtherTables OtherTables
}

// Service reads logs for those who may.
type Service struct {
	meta    *metadb.DB
	access  *access.Control
	catalog *catalog.Catalog
	gateway *gateway.Gateway
	lookups Lookups
	cache   *gateway.Cache
	now     func() time.Time

	sql         *usersql.Parser
	otherTables OtherTables

	sights         recent.Cache[string, sight]
	exports, tails *semaphore.Weighted
	closing        chan struct{}
	counts         counts
}

// New returns a Service.
func New(cfg Config) *Service {
	sights, _ := lru.New[string, sight](maxSights) // only a size under 1 fails
	return &Service{
		meta: cfg.Meta, access: cfg.Access, catalog: cfg.Catalog, gateway: cfg.Gateway, lookups: cfg.Lookups, cache: cfg.Cache, now: cfg.Now,
		sql: usersql.NewParser(), otherTables: cfg.OtherTables,
		sights: sights, exports: semaphore.NewWeighted(maxExports), tails: semaphore.NewWeighted(maxTails), closing: make(chan struct{}),
	}
}

// EndTails ends the tails that are open, which would otherwise hold up a stop. Call it once.
func (s *Service) EndTails() { close(s.closing) }

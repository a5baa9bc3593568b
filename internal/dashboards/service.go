// Package dashboards keeps teams' boards, and reads their panels.
//
// A board gives no right to read: it holds only questions, and each is asked in the name of whoever looks at it.
package dashboards

import (
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/search"
)

// Config is what a Service needs.
type Config struct {
	Meta   *metadb.DB
	Access *access.Control
	Search *search.Service
	// WarmBudget is how long each pass of Warm may read for.
	WarmBudget time.Duration
	Now        func() time.Time
}

// Service holds the package's use cases.
type Service struct {
	cfg Config

	// warming guards when each view was last warmed, and what is left of the budget.
	warming sync.Mutex
	warmed  map[visit]time.Time
	credit  time.Duration
}

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

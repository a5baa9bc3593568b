// Package dashboards keeps teams' boards, and reads their panels.
//
// A board gives no right to read: it holds only questions, and each is asked in the name of whoever looks at it.
package dashboards

import (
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
	Now    func() time.Time
}

// Service holds the package's use cases.
type Service struct {
	cfg Config
}

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

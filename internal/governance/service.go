// Package governance holds the use cases that watch and restrain queries: limits, running queries, their costs and the block list.
// The gateway enforces what is set here.
package governance

import (
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/querylog"
	"github.com/logbay/logbay/internal/search"
)

// Config is what a Service needs.
type Config struct {
	Meta     *metadb.DB
	Access   *access.Control
	Gateway  *gateway.Gateway
	Search   *search.Service
	QueryLog *querylog.Log
	Now      func() time.Time
}

// Service governs queries for those who may.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Logs reports whether the server keeps a query log.
func (s *Service) Logs() bool { return s.cfg.QueryLog.On() }

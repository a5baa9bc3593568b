// Package manifest writes a team's objects as a file, and makes them match one.
package manifest

import (
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/retention"
	"github.com/logbay/logbay/internal/sharing"
	"github.com/logbay/logbay/internal/tables"
)

// Config is what a Service needs.
type Config struct {
	Access    *access.Control
	Tables    *tables.Service
	Sharing   *sharing.Service
	Retention *retention.Service
	Cost      *cost.Service
}

// Service holds the package's use cases.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

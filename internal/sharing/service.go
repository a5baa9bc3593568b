// Package sharing holds the use cases with which owners let outsiders read a table, or hand it over.
package sharing

import (
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/search"
)

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Search  *search.Service
	Now     func() time.Time
}

// Service holds the package's use cases.
type Service struct {
	meta    *metadb.DB
	access  *access.Control
	catalog *catalog.Catalog
	search  *search.Service
	now     func() time.Time
}

// New returns a Service.
func New(cfg Config) *Service {
	return &Service{meta: cfg.Meta, access: cfg.Access, catalog: cfg.Catalog, search: cfg.Search, now: cfg.Now}
}

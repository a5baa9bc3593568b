// Package saved keeps the searches that people have saved, for themselves or for a team.
package saved

import (
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/metadb"
)

// Service holds the use cases about saved searches.
type Service struct {
	db     *metadb.DB
	access *access.Control
	now    func() time.Time
}

// New returns a Service.
func New(db *metadb.DB, control *access.Control, now func() time.Time) *Service {
	return &Service{db: db, access: control, now: now}
}

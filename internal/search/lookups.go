package search

import (
	"context"
	"sync"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Lookups gives a caller the lookup tables that they may read. Any other is NotFound.
type Lookups interface {
	Open(ctx context.Context, who access.Principal, name string) (models.Lookup, error)
}

// findLookups opens each lookup table once, when a field first names it. If one cannot be had, the reading fails as a whole.
func (s *Service) findLookups(ctx context.Context, who access.Principal, r *reading) {
	if s.lookups == nil {
		return
	}
	var mu sync.Mutex
	opened := map[string]models.Lookup{}
	r.criteria.Lookups = func(name string) (models.Lookup, bool) {
		mu.Lock()
		defer mu.Unlock()
		table, known := opened[name]
		if !known {
			var err error
			if table, err = s.lookups.Open(ctx, who, name); err != nil && !fault.Is(err, fault.NotFound) {
				r.lookUpErr.Store(&err)
			}
			opened[name] = table
		}
		return table, table.ID != 0
	}
}

// fromLookup reports whether a lookup table gives the field, by a key that the lines have.
func (r *reading) fromLookup(field string) bool {
	_, _, by, ok := r.criteria.Lookups.Column(field)
	return ok && r.stores(by.Name)
}

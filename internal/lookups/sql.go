package lookups

import (
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/usersql"
	"github.com/logbay/logbay/models"
)

// SQLTable returns the table that a name such as lookup.hosts stands for, or nil if who may read none of that name.
func (s *Service) SQLTable(ctx context.Context, who access.Principal, name string) (usersql.Table, error) {
	name, prefixed := strings.CutPrefix(name, query.LookupPrefix)
	if !prefixed {
		return nil, nil
	}
	table, err := s.Open(ctx, who, name)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return sqlTable{table}, nil
}

type sqlTable struct{ stored models.Lookup }

func (t sqlTable) Columns() []string {
	return append([]string{t.stored.KeyColumn}, t.stored.Columns...)
}

func (t sqlTable) Has(name string) bool { return slices.Contains(t.Columns(), name) }

func (sqlTable) HoldsLines() bool { return false }

func (t sqlTable) Select(usersql.Part) (string, error) {
	return query.SelectLookup(t.stored, t.Columns(), usersql.Name), nil
}

package search

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// WithLookups gives lines that were found in one table those of some columns that come from lookup tables, which no stored line has.
func (s *Service) WithLookups(ctx context.Context, who access.Principal, scope Scope, found Result, columns []string) (Result, error) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return !strings.HasPrefix(name, query.LookupPrefix) })
	if len(columns) == 0 || len(found.Rows) == 0 {
		return found, nil
	}
	by := []syntax.Field{query.ParseField(record.ID)}
	for _, name := range columns {
		by = append(by, query.ParseField(name))
	}
	ids := make([]uint64, len(found.Rows))
	for i, row := range found.Rows {
		ids[i] = row.ID
	}
	return read(ctx, s, who, "panel", scope, nil, func(r *reading) (Result, error) {
		groups, err := run(ctx, r, r.selection.WithIDs(ids).Aggregate(query.Aggregation{Metrics: []query.Metric{query.Count()}, By: by}))
		values := map[string][]*record.Value{}
		for _, group := range groups {
			values[group.By[0].String()] = group.By[1:]
		}
		result := found
		result.Rows, result.Warnings = slices.Clone(found.Rows), r.warnings(by[1:]...) // the cache may hold the same rows
		for i := range result.Rows {
			row := &result.Rows[i]
			for at, value := range values[strconv.FormatUint(row.ID, 10)] {
				if _, has := row.Value(columns[at]); !has && value != nil {
					row.Fields = append(slices.Clip(row.Fields), record.Field{Name: columns[at], Value: *value})
				}
			}
		}
		return result, err
	})
}

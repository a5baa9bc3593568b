package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
)

// SortedRequest asks for the lines of one table that come first by a field.
type SortedRequest struct {
	Scope
	Field     string
	Ascending bool
	Limit     int
}

// Sorted returns those lines. Equal ones are newest first, and those that lack the field come last.
func (s *Service) Sorted(ctx context.Context, who access.Principal, req SortedRequest) (Result, error) {
	field := query.ParseField(req.Field)
	return read(ctx, s, who, "panel", req.Scope, nil, func(r *reading) (Result, error) {
		limit, err := checkLimit(req.Limit, 100)
		if err != nil {
			return Result{}, err
		}
		ids, err := run(ctx, r, r.selection.SortedBy(field, req.Ascending, limit))
		var lines []query.Line
		if err == nil && len(ids) > 0 {
			lines, err = run(ctx, r, r.selection.WithIDs(ids).Rows(query.Page{Limit: limit}))
		}
		slices.SortFunc(lines, func(a, b query.Line) int { return cmp.Compare(slices.Index(ids, a.ID), slices.Index(ids, b.ID)) })
		return Result{Rows: r.rows(lines), Warnings: r.warnings(field), Stats: r.stats()}, err
	})
}

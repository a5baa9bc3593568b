package search

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
)

// Run returns a page of the lines that match, with their total and histogram if it is the first.
func (s *Service) Run(ctx context.Context, who access.Principal, req Request) (Result, error) {
	var page query.Page
	return read(ctx, s, who, req.Scope, func(criteria *query.Criteria) (err error) {
		if page.Limit, err = checkLimit(req.Limit, 100); err != nil {
			return err
		}
		if req.Order != "" && req.Order != "asc" && req.Order != "desc" {
			return fault.InField("order", "The order must be desc (newest first) or asc (oldest first).")
		}
		page.OldestFirst = req.Order == "asc"
		if req.Cursor != "" {
			page.After, page.OldestFirst, criteria.Range, err = parseCursor(req.Cursor)
		}
		return err
	}, func(r *reading) (Result, error) {
		return r.page(ctx, page, req.Cursor == "" && (req.Histogram == nil || *req.Histogram))
	})
}

func (r *reading) page(ctx context.Context, page query.Page, withHistogram bool) (Result, error) {
	result := Result{
		From: r.inZone(r.criteria.Range.From), To: r.inZone(r.criteria.Range.To),
		Query: r.criteria.Filter, Warnings: r.warnings(),
	}
	walk := newWalk(r, page)
	count := func(ctx context.Context) (err error) {
		if withHistogram {
			result.Histogram, result.Total, err = r.histogram(ctx)
		}
		return err
	}
	var err error
	if withHistogram && walk.needsGuide() {
		if err = count(ctx); err == nil {
			walk.guide(result.Histogram.Buckets)
			err = walk.run(ctx)
		}
	} else {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return count(ctx) })
		group.Go(func() error { return walk.run(ctx) })
		err = group.Wait()
	}
	if err != nil {
		return Result{}, err
	}
	result.Rows = walk.rows
	if walk.more {
		cursor := formatCursor(walk.rows[len(walk.rows)-1], page.OldestFirst, r.criteria.Range)
		result.NextCursor = &cursor
	}
	result.Stats = r.stats()
	return result, nil
}

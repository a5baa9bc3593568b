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
	return readCached(ctx, s, who, "search", req, func(r *reading) (err error) {
		if page.Limit, err = checkLimit(req.Limit, 100); err != nil {
			return err
		}
		if page.OldestFirst, err = parseOrder(req.Order); err != nil {
			return err
		}
		if req.Cursor != "" {
			page.After, page.OldestFirst, r.criteria.Range, err = parseCursor(req.Cursor)
		}
		return err
	}, func(ctx context.Context, r *reading) (Result, error) {
		return r.sampledPage(ctx, req.Scope, page, req.Cursor == "" && (req.Histogram == nil || *req.Histogram))
	})
}

func parseOrder(order string) (oldestFirst bool, err error) {
	if order != "" && order != "asc" && order != "desc" {
		return false, fault.InField("order", "The order must be desc (newest first) or asc (oldest first).")
	}
	return order == "asc", nil
}

func (r *reading) page(ctx context.Context, page query.Page, withHistogram bool) (Result, error) {
	result := Result{
		From: r.inZone(r.criteria.Range.From), To: r.inZone(r.criteria.Range.To),
		Query: r.criteria.Filter, Warnings: r.warnings(),
	}
	walk := newWalk(r.selection, page)
	var lines []query.Line
	var more bool
	list := func(ctx context.Context) (err error) {
		lines, more, err = walk.fill(ctx, r)
		return err
	}
	count := func(ctx context.Context) (err error) {
		if withHistogram {
			result.Histogram, result.Total, err = r.histogram(ctx)
		}
		return err
	}
	var err error
	switch {
	case withHistogram && walk.needsGuide():
		if err = count(ctx); err == nil {
			walk.guide(result.Histogram.Buckets)
			err = list(ctx)
		}
	case withHistogram && r.selection.Effort() == query.Needle:
		if err = list(ctx); err == nil && more {
			err = count(ctx)
		} else if err == nil {
			result.Histogram, result.Total, err = r.histogramOfLines(lines)
		}
	default:
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return count(ctx) })
		group.Go(func() error { return list(ctx) })
		err = group.Wait()
	}
	if err != nil {
		return Result{}, err
	}
	result.Rows = r.rows(lines)
	if more {
		cursor := formatCursor(lines[len(lines)-1].Position(), page.OldestFirst, r.criteria.Range)
		result.NextCursor = &cursor
	}
	result.Stats = r.stats()
	return result, nil
}

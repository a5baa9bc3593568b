package search

import (
	"context"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// BreakdownRequest asks for metrics by nested splits, over the whole range or through time.
type BreakdownRequest struct {
	Scope
	// Measures has at least one. A split that names no order is ranked by the first.
	Measures []Measure
	Splits   []models.Split
	// Buckets, unless it is 0, asks for the metrics through time. It and Interval are as in a SeriesRequest.
	Buckets  int
	Interval string
	// Like, if set, is the root of an answer for a range that is Later by so much. This answer gets the same groups and buckets.
	Like  *Branch
	Later time.Duration
}

// Measure is a metric of the lines that also match a query.
type Measure struct{ Metric, Query string }

// Breakdown is the answer to a BreakdownRequest.
type Breakdown struct {
	// Root has the first split's groups. Without splits, it holds the numbers itself.
	Root *Branch
	// Interval and Edges are as in a TimeSeries.
	Interval string
	Edges    []time.Time
	Stats    Stats
	Warnings []string
}

// Branch is a group of lines.
type Branch struct {
	// Key is a field's value, or a range's start if the split has a step. Label is set for all but a field's values.
	Key   *record.Value
	Label string
	// Other marks the group of all values that have none of their own. Only a last split by queries or ranges divides it.
	Other bool
	// Query finds the group's lines among its parent's.
	Query string
	// Values has each measure over the whole range, or else Points has each in each bucket, but only where there are no Groups.
	Values []*float64   `json:"-"`
	Points [][]*float64 `json:"-"`
	Groups []*Branch

	// path is the group's value of each of the plan's keys, down to its own.
	path query.Path
}

// Breakdown answers a panel. Its numbers are exact, and those of Aggregate.
func (s *Service) Breakdown(ctx context.Context, who access.Principal, req BreakdownRequest) (Breakdown, error) {
	return readCached(ctx, s, who, "panel", req, nil, func(ctx context.Context, r *reading) (Breakdown, error) {
		p, err := newBreakdownPlan(r, req)
		if err != nil {
			return Breakdown{}, err
		}
		result := Breakdown{Interval: p.interval, Warnings: r.aggregationWarnings(p.named)}
		if p.grid != nil {
			result.Edges = p.grid.Edges
		}
		result.Root, err = p.answer(ctx, req.Like)
		result.Stats = r.stats()
		return result, err
	})
}

func (b *Breakdown) account() *Stats { return &b.Stats }

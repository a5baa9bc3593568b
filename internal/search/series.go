package search

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

const (
	usualSeries, mostSeries = 10, 100
	// mostPoints bounds the product of series, buckets and metrics.
	mostPoints = 1_000_000
)

// SeriesRequest asks for metrics over time. Its Limit is the number of groups that get a series of their own.
type SeriesRequest struct {
	AggregateRequest
	// Buckets is about as many as there is room for. An Interval that gives more, or none, makes way for a round one.
	Buckets int `query:"buckets"`
}

// TimeSeries is the answer to a SeriesRequest.
type TimeSeries struct {
	Interval string `json:"interval"`
	// Edges are each bucket's start, and then the last one's end. They may reach beyond From and To, but count only what is inside.
	Edges []time.Time `json:"edges"`
	From  time.Time   `json:"from"`
	To    time.Time   `json:"to"`
	// Series are the groups with the largest first metric over the whole range, the largest first.
	Series []Series `json:"series"`
	// Other is all remaining lines as one group, if there are any.
	Other    *Series  `json:"other"`
	Stats    Stats    `json:"stats"`
	Warnings []string `json:"warnings"`
}

// Series is a group with none of its buckets left out.
type Series struct {
	By map[string]*record.Value `json:"by,omitempty"`
	// Values holds each metric over the whole range. Other has none.
	Values []*float64 `json:"values,omitempty"`
	// Points holds, for each metric, its value in each bucket. Where there is no line, that is 0 or null, as the metric has it.
	Points [][]*float64 `json:"points"`
}

// Series ranks the groups over the whole range, and then follows the first of them through time.
// Aggregate with an interval ranks each bucket's groups by themselves, so its limit leaves holes.
func (s *Service) Series(ctx context.Context, who access.Principal, req SeriesRequest) (TimeSeries, error) {
	var ranking query.Aggregation
	var grid query.Grid
	var interval string
	return readCached(ctx, s, who, "series", req, func(r *reading) (err error) {
		if req.Limit < 0 || req.Limit > mostSeries {
			return fault.InField("limit", "The limit must be from 1 to %d series.", mostSeries)
		}
		whole := AggregateRequest{Metrics: req.Metrics, By: req.By, Limit: cmp.Or(req.Limit, usualSeries)}
		if ranking, err = whole.aggregation(r.criteria); err != nil {
			return err
		}
		r.query.Computes(ranking)
		if grid, interval, err = req.grid(r.criteria); err == nil && ranking.Limit*len(ranking.Metrics)*len(grid.Edges) > mostPoints {
			err = fault.New(fault.Invalid, "That is over a million points. Choose a longer interval, or fewer series or metrics.")
		}
		return err
	}, func(ctx context.Context, r *reading) (TimeSeries, error) {
		result := TimeSeries{
			Interval: interval, From: r.inZone(r.criteria.Range.From).UTC(), To: r.inZone(r.criteria.Range.To).UTC(),
			Warnings: r.aggregationWarnings(ranking),
		}
		for _, edge := range grid.Edges {
			result.Edges = append(result.Edges, edge.UTC())
		}
		err := r.thinSeries(ctx, req.Scope, ranking, grid)
		if err != nil {
			return result, err
		}
		result.Series, result.Other, err = r.series(ctx, req.AggregateRequest, ranking, grid)
		result.Stats = r.stats()
		return result, err
	})
}

func (req SeriesRequest) grid(criteria query.Criteria) (grid query.Grid, interval string, err error) {
	if req.Buckets < 0 || req.Buckets > query.MaxBuckets {
		return grid, "", fault.InField("buckets", "The number of buckets must be from 1 to %d.", query.MaxBuckets)
	}
	length, interval := query.RoundInterval(criteria.Range, cmp.Or(req.Buckets, histogramBars))
	if req.Interval != "" {
		asked, err := parseInterval(req.Interval)
		if err != nil {
			return grid, "", err
		}
		if req.Buckets == 0 || (criteria.Range.To-criteria.Range.From-1)/int64(asked) < int64(req.Buckets) {
			length, interval = asked, req.Interval
		}
	}
	grid, err = query.NewGrid(criteria.Range, length, criteria.Zone)
	return grid, interval, err
}

func (r *reading) series(ctx context.Context, req AggregateRequest, ranking query.Aggregation, grid query.Grid) (series []Series, other *Series, err error) {
	limit := ranking.Limit
	ranking.Limit++ // one more shows whether there are others
	top, err := r.rank(ctx, ranking, grid)
	if err != nil {
		return nil, nil, err
	}
	inside, outside := r.selection, r.selection
	work, ctx := errgroup.WithContext(ctx)
	if len(top) > limit {
		top = top[:limit]
		inside, outside = r.selection.Split(ranking.By, top)
		other = &Series{Points: emptyPoints(ranking.Metrics, grid)}
		work.Go(func() error {
			cells, err := r.aggregate(ctx, outside, query.Aggregation{Metrics: ranking.Metrics, Grid: &grid})
			for _, cell := range cells {
				other.fill(cell)
			}
			return err
		})
	}
	series = make([]Series, len(top))
	ranks := map[groupKey]int{}
	for i, group := range top {
		series[i] = Series{By: req.group(group, nil).By, Values: group.Values, Points: emptyPoints(ranking.Metrics, grid)}
		ranks[keyOf(group)] = i
	}
	work.Go(func() error {
		cells, err := r.aggregate(ctx, inside, query.Aggregation{Metrics: ranking.Metrics, By: ranking.By, Grid: &grid})
		for _, cell := range cells {
			if rank, known := ranks[keyOf(cell)]; known { // else its first line has only just arrived
				series[rank].fill(cell)
			}
		}
		return err
	})
	return series, other, work.Wait()
}

type groupKey [maxGroupFields]struct {
	present bool
	value   record.Value
}

func keyOf(group query.Group) (key groupKey) {
	for i, value := range group.By {
		if value != nil {
			key[i].present, key[i].value = true, *value
		}
	}
	return key
}

func emptyPoints(metrics []query.Metric, grid query.Grid) [][]*float64 {
	points, zero := make([][]*float64, len(metrics)), new(float64)
	for m, metric := range metrics {
		points[m] = make([]*float64, len(grid.Edges)-1)
		for bucket := range points[m] {
			if metric.ZeroWhenEmpty() {
				points[m][bucket] = zero
			}
		}
	}
	return points
}

func (s Series) fill(cell query.Group) {
	for metric, value := range cell.Values {
		s.Points[metric][cell.Bucket] = value
	}
}

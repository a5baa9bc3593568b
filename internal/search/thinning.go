package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const (
	// linesPerSlice is the least that one slice stands for. The engine reads whole granules, so a denser sample would save nothing.
	linesPerSlice = 4 * leastSliceLines
	mostSlices    = 1000
)

// thinning is how a chart is estimated from slices of time, which a table that is sorted by time can read alone.
// The zero one reads everything.
type thinning struct {
	// every is the inverse of the share of time that is read, and the scale of what is found.
	every int64
	// slices is the most that are worth reading, and perBucket how many each bucket gets.
	slices, perBucket int
	// above is the number of matches from which the tables allow it.
	above uint64
}

// planThinning returns the zero thinning unless every table allows it, and could have that many matches.
// A restricted reader's charts are exact, as the plan comes from lines that they may not see.
func (r *reading) planThinning(scope Scope) (plan thinning) {
	if scope.Sample != nil && !*scope.Sample || r.restricted() {
		return thinning{}
	}
	for _, target := range r.targets {
		table := target.Table
		if !table.Settings.SampledCharts {
			return thinning{}
		}
		for _, generation := range table.Generations {
			if generation.Schema.OrderBy[0] != record.Timestamp && !table.GenerationExtent(generation, r.criteria.Range).Range.Empty() {
				return thinning{}
			}
		}
		plan.above = max(plan.above, uint64(cmp.Or(table.Settings.SampleAbove, models.UsualSampleAbove)))
	}
	lines := r.selection.Extent().Lines
	// Each of these divides a minute, so that lines with whole seconds are sampled evenly.
	for _, every := range []int64{10, 30, 60} {
		if lines >= float64(plan.above) && (every == 10 || lines >= float64(every)*float64(plan.above)/3) {
			plan.every, plan.slices, plan.perBucket = every, min(int(lines/linesPerSlice), mostSlices), 1
		}
	}
	return plan
}

// bars is the length of a histogram. Each bar needs a slice of its own.
func (t thinning) bars() int {
	if t.every == 0 {
		return histogramBars
	}
	return min(histogramBars, t.slices)
}

// within picks the slices of some buckets. Their places vary, or a job that runs each minute would be in all or in none.
func (t thinning) within(parts ...catalog.Range) (picked []catalog.Range) {
	if t.every == 0 {
		return parts
	}
	for _, part := range parts {
		places := rand.New(rand.NewPCG(uint64(part.From), 0)) // the same each time
		length := float64(part.To-part.From) / float64(int64(t.perBucket)*t.every)
		for i := range int64(t.perBucket) {
			place := float64(i*t.every + places.Int64N(t.every))
			picked = append(picked, catalog.Range{From: part.From + int64(place*length), To: part.From + int64((place+1)*length)}.Within(part))
		}
	}
	return picked
}

// scale makes estimates of the groups that were found in the slices.
func (t thinning) scale(metrics []query.Metric, groups []query.Group) {
	for _, group := range groups {
		for i, value := range group.Values {
			if t.every > 0 && value != nil && metrics[i].Adds() {
				*value *= float64(t.every)
			}
		}
	}
}

// sampledPage is a page whose total and histogram are estimates if the matches are many. Its rows are exact.
func (r *reading) sampledPage(ctx context.Context, scope Scope, page query.Page, withHistogram bool) (Result, error) {
	if withHistogram && !r.selection.CountsMinutes(countByLevel(nil)) {
		r.thinning = r.planThinning(scope)
	}
	if r.thinning.every > 0 {
		histogram, total, err := r.histogram(ctx)
		if err != nil {
			return Result{}, err
		}
		if *total >= r.thinning.above {
			result, err := r.cachedPage(ctx, page, false)
			result.Histogram, result.Total = histogram, total
			return result, err
		}
		r.thinning = thinning{}
	}
	return r.cachedPage(ctx, page, withHistogram)
}

// thinSeries has the reading's aggregations over a grid sampled, if the matches are many and a sample can tell the metrics.
func (r *reading) thinSeries(ctx context.Context, scope Scope, ranking query.Aggregation, grid query.Grid) error {
	plan, buckets := r.planThinning(scope), len(grid.Edges)-1
	r.thinning = thinning{}
	inestimable := slices.ContainsFunc(ranking.Metrics, func(metric query.Metric) bool { return !metric.Estimable() })
	if plan.every == 0 || buckets > 2*plan.slices || inestimable || r.selection.CountsMinutes(ranking) {
		return nil
	}
	plan.perBucket = max(1, plan.bars()/buckets)
	r.thinning = plan
	counts, err := r.aggregate(ctx, r.selection, query.Aggregation{Metrics: []query.Metric{query.Count()}, Grid: &grid})
	var total float64
	for _, count := range counts {
		total += *count.Values[0]
	}
	if total < float64(plan.above) {
		r.thinning = thinning{}
	}
	return err
}

// rank is an aggregation over a chart's whole range. If the chart is sampled, it reads the same slices.
func (r *reading) rank(ctx context.Context, ranking query.Aggregation, grid query.Grid) ([]query.Group, error) {
	if r.thinning.every == 0 {
		return r.aggregate(ctx, r.selection, ranking)
	}
	span := r.selection.Extent().Range
	parts := make([]catalog.Range, len(grid.Edges)-1)
	for number := range parts {
		parts[number] = grid.Bucket(number).Within(span)
	}
	sliced := r.selection.During(r.thinning.within(slices.DeleteFunc(parts, catalog.Range.Empty)...)...)
	return r.rememberGroups(sliced, span, ranking, func() ([]query.Group, error) {
		groups, err := run(ctx, r, sliced.Aggregate(ranking))
		r.thinning.scale(ranking.Metrics, groups)
		return groups, err
	})
}

package search

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// mostRanked is the number of different values up to which each is counted. Past it, that takes seconds and gigabytes.
const mostRanked = 500_000

// exactFacet sums up one field over every line, through the aggregation.
func (r *reading) exactFacet(ctx context.Context, name string, top int) (Facets, error) {
	field := syntax.Field{Scope: syntax.Named, Name: name}
	result := Facets{Warnings: r.warnings(field)}
	facet := Facet{Name: name, Types: append([]string{}, r.describe(name).Types...), Top: []FacetValue{}}
	present := syntax.Term{Field: field, Op: syntax.Exists}
	work, during := errgroup.WithContext(ctx)
	work.Go(func() (err error) {
		result.Total, err = r.count(during, r.selection)
		return err
	})
	work.Go(func() error { return r.measure(during, present, &facet) })
	if err := work.Wait(); err != nil {
		return result, err
	}
	result.Total = max(result.Total, facet.Count) // lines may have arrived between the two
	result.Examined, facet.Coverage = result.Total, float64(facet.Count)/float64(max(result.Total, 1))

	var ranked syntax.Node = present
	var err error
	if result.Stats.Sampled = facet.Distinct > mostRanked; result.Stats.Sampled {
		ranked, err = r.likelyValues(ctx, name, top)
	}
	if err == nil && ranked != nil && facet.Count > 0 {
		facet.Top, err = r.topValues(ctx, field, ranked, top)
	}
	result.Fields = []Facet{facet}
	return result, err
}

func (r *reading) aggregateWhere(ctx context.Context, filter syntax.Node, aggregation query.Aggregation) ([]query.Group, error) {
	selection, err := r.reselect(func(criteria *query.Criteria) { criteria.Filter = syntax.AllOf(criteria.Filter, filter) })
	if err != nil {
		return nil, err
	}
	return r.aggregate(ctx, selection, aggregation)
}

// measure fills in a facet's counts and numbers.
func (r *reading) measure(ctx context.Context, present syntax.Term, facet *Facet) error {
	functions := []string{"uniq"}
	if slices.Contains(facet.Types, record.Number.TypeName()) {
		functions = append(functions, "min", "p50", "p99", "max")
	}
	metrics := []query.Metric{query.Count()}
	for _, function := range functions {
		metric, err := query.ParseMetric(function + "(field)")
		if err != nil {
			return err
		}
		metric.Field = present.Field // a stored name is not to be read for aliases and prefixes
		metrics = append(metrics, metric)
	}
	groups, err := r.aggregateWhere(ctx, present, query.Aggregation{Metrics: metrics})
	if err != nil || len(groups) == 0 {
		return err
	}
	values := groups[0].Values
	if facet.Count, facet.Distinct = uint64(*values[0]), uint64(*values[1]); !slices.Contains(facet.Types, record.Array.TypeName()) {
		facet.Distinct = min(facet.Distinct, facet.Count) // it is an estimate
	}
	if numbers := values[2:]; len(numbers) > 0 && !slices.Contains(numbers, nil) {
		facet.Numbers = &Numbers{Min: *numbers[0], Median: *numbers[1], P99: *numbers[2], Max: *numbers[3]}
	}
	return nil
}

// likelyValues is a test for the values that recur in a sample, or nil if none does.
func (r *reading) likelyValues(ctx context.Context, name string, top int) (syntax.Node, error) {
	drawn, err := r.sample(ctx, sampling{size: facetSampleLines})
	var tests []syntax.Node
	for _, field := range tallyFields(drawn, func(other string) bool { return other == name }) {
		for _, tally := range field.ranked() {
			if tally.sightings >= leastSightings && len(tests) < 2*top {
				tests = append(tests, syntax.Having(name, tally.value))
			}
		}
	}
	if len(tests) == 0 {
		return nil, err
	}
	return syntax.AnyOf(tests...), err
}

// topValues gives fewer than it is asked for where the values are too large for one answer.
func (r *reading) topValues(ctx context.Context, field syntax.Field, among syntax.Node, top int) ([]FacetValue, error) {
	groups, err := r.aggregateWhere(ctx, among, query.Aggregation{Metrics: []query.Metric{query.Count()}, By: []syntax.Field{field}, Limit: top})
	if errors.Is(err, logdb.ErrResultTooLarge) && top > 1 {
		return r.topValues(ctx, field, among, top/2)
	}
	values := []FacetValue{}
	for _, group := range groups {
		if group.By[0] != nil {
			values = append(values, newFacetValue(field.Name, *group.By[0], uint64(*group.Values[0])))
		}
	}
	return values, err
}

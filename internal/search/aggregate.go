package search

import (
	"context"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const maxMetrics, maxGroupFields = 32, 8

// Aggregate returns metrics by fields and time, the groups with the largest first metric first.
func (s *Service) Aggregate(ctx context.Context, who access.Principal, req AggregateRequest) (Aggregation, error) {
	var aggregation query.Aggregation
	return readCached(ctx, s, who, "aggregate", req, func(r *reading) (err error) {
		aggregation, err = req.aggregation(r.criteria)
		r.query.Computes(aggregation)
		return err
	}, func(ctx context.Context, r *reading) (Aggregation, error) {
		groups, err := r.aggregate(ctx, r.selection, aggregation)
		result := Aggregation{Groups: make([]Group, len(groups)), Warnings: r.aggregationWarnings(aggregation)}
		for i, group := range groups {
			result.Groups[i] = req.group(group, aggregation.Grid)
		}
		result.Stats = r.stats()
		return result, err
	})
}

func (req AggregateRequest) aggregation(criteria query.Criteria) (aggregation query.Aggregation, err error) {
	if len(req.Metrics) > maxMetrics || len(req.By) > maxGroupFields {
		return aggregation, fault.New(fault.Invalid, "Ask for at most %d metrics, by at most %d fields.", maxMetrics, maxGroupFields)
	}
	for _, text := range req.Metrics {
		metric, err := query.ParseMetric(text)
		if err != nil {
			return aggregation, err
		}
		aggregation.Metrics = append(aggregation.Metrics, metric)
	}
	if len(req.Metrics) == 0 {
		aggregation.Metrics = []query.Metric{query.Count()}
	}
	for _, name := range req.By {
		if name != "" {
			aggregation.By = append(aggregation.By, query.ParseField(name))
		}
	}
	usualLimit := 100
	if req.Interval != "" {
		length, err := parseInterval(req.Interval)
		if err != nil {
			return aggregation, err
		}
		grid, err := query.NewGrid(criteria.Range, length, criteria.Zone)
		if err != nil {
			return aggregation, err
		}
		aggregation.Grid, usualLimit = &grid, MaxLimit
	}
	aggregation.Limit, err = checkLimit(req.Limit, usualLimit)
	return aggregation, err
}

func parseInterval(text string) (time.Duration, error) {
	length, ok := query.ParseDuration(text)
	if !ok || length < time.Millisecond || length > 10*365*24*time.Hour {
		return 0, fault.InField("interval", "The interval %q is not a length of time such as 30s, 5m or 1d.", text)
	}
	return length, nil
}

// Filter is the test for the lines of one of the request's groups, as a click on each of its values would make it.
func (req AggregateRequest) Filter(by map[string]*record.Value) syntax.Node {
	var tests []syntax.Node
	for _, name := range req.By {
		value, grouped := by[name]
		if field := query.ParseField(name); value != nil {
			tests = append(tests, syntax.Having(field.Name, *value))
		} else if grouped {
			tests = append(tests, syntax.Not{Node: syntax.Term{Field: field, Op: syntax.Exists}})
		}
	}
	return syntax.AllOf(tests...)
}

func (req AggregateRequest) group(found query.Group, grid *query.Grid) Group {
	group := Group{By: map[string]*record.Value{}, Values: found.Values}
	for _, name := range req.By {
		if name != "" {
			group.By[name], found.By = found.By[0], found.By[1:]
		}
	}
	if grid != nil {
		start := grid.Edges[found.Bucket].UTC()
		group.Start = &start
	}
	return group
}

// Values returns the most frequent values of a field that start with a prefix.
func (s *Service) Values(ctx context.Context, who access.Principal, req ValuesRequest) ([]ValueCount, error) {
	field := query.ParseField(req.Field)
	aggregation := query.Aggregation{Metrics: []query.Metric{query.Count()}, By: []syntax.Field{field}}
	return readCached(ctx, s, who, "values", req, func(r *reading) (err error) {
		if field.Name == "" {
			return fault.InField("field", "Name the field whose values you want, as in field=host.")
		}
		starts := syntax.Term{Field: field, Op: syntax.Exists}
		if req.Prefix != "" {
			starts.Op, starts.Value = syntax.Equals, syntax.Value{Parts: []string{req.Prefix, ""}}
		}
		r.criteria.Filter = syntax.And{r.criteria.Filter, starts}
		r.query.Computes(aggregation)
		aggregation.Limit, err = checkLimit(req.Limit, 20)
		return err
	}, func(ctx context.Context, r *reading) ([]ValueCount, error) {
		asked := aggregation
		if req.Prefix != "" && r.holds(field.Name, record.Array) {
			asked.Limit = MaxLimit // the lines' other elements are counted too
		}
		groups, err := r.aggregate(ctx, r.selection, asked)
		values := []ValueCount{}
		for _, group := range groups {
			if group.By[0] != nil && strings.HasPrefix(group.By[0].String(), req.Prefix) && len(values) < aggregation.Limit {
				values = append(values, ValueCount{Value: *group.By[0], Count: uint64(*group.Values[0])})
			}
		}
		return values, err
	})
}

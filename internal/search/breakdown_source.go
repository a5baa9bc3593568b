package search

import (
	"context"
	"slices"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// mostCubeGroups is about as many as are quicker to bring here than to read the lines again.
const mostCubeGroups = 2000

// source reads the lines once if the metrics of every group follow from those of the finest, and else as often as it takes.
func (p *breakdownPlan) source(ctx context.Context) (groupSource, error) {
	engine := engineSource{breakdownPlan: p}
	c := cube{plan: p, metrics: slices.Clone(p.metrics)}
	for _, key := range p.keys {
		if key.fixed != nil || p.selection.HasArrays(key.field) { // a line may be in several groups
			return engine, nil
		}
		if !slices.Contains(c.metrics, key.order) {
			c.metrics = append(c.metrics, key.order)
		}
	}
	if len(p.keys) == 0 || slices.ContainsFunc(c.metrics, func(metric query.Metric) bool { return merger(metric) == nil }) {
		return engine, nil
	}
	finest := query.Aggregation{Metrics: c.metrics, By: p.fields(len(p.keys)), Grid: p.grid, Limit: mostCubeGroups}
	if p.grid != nil {
		finest.Limit = MaxLimit
	}
	var err error
	if c.cells, err = p.aggregate(ctx, p.selection, finest); len(c.cells) < finest.Limit {
		return c, err
	}
	if key := p.keys[0]; len(p.keys) == 1 && p.grid == nil && key.order == c.metrics[0] && key.OrderBy != models.ByKey && !key.Ascending {
		engine.leading = &c
	}
	return engine, nil
}

func merger(metric query.Metric) func(a, b float64) float64 {
	if metric.Adds() {
		return query.Count().Merger()
	}
	return metric.Merger()
}

func (p *breakdownPlan) aggregate(ctx context.Context, selection query.Selection, aggregation query.Aggregation) ([]query.Group, error) {
	aggregation.Metrics = query.Fuse(aggregation.Metrics)
	return p.reading.aggregate(ctx, selection, aggregation)
}

// engineSource asks the engine each question.
type engineSource struct {
	*breakdownPlan
	// leading, if set, holds too few groups to add up, but has those that come first.
	leading *cube
}

func (e engineSource) ranked(ctx context.Context, depth int, parents []query.Path) ([]query.Group, error) {
	if e.leading != nil {
		return e.leading.ranked(ctx, depth, parents)
	}
	key := e.keys[depth-1]
	ranking := query.Aggregation{
		Metrics: []query.Metric{key.order}, By: e.fields(depth),
		Limit: key.Size + 2, // one may be of the lines that lack the field, and one more shows whether there are others
		Rank:  query.Rank{ByKey: key.OrderBy == models.ByKey, Ascending: key.Ascending, Nested: true},
	}
	if e.grid == nil && depth == len(e.keys) {
		ranking.Metrics = append(ranking.Metrics, e.metrics...)
	}
	return e.aggregate(ctx, e.selection.InGroups(e.fields(depth-1), parents), ranking)
}

func (e engineSource) among(ctx context.Context, depth int, groups []query.Path) ([]query.Group, error) {
	return e.aggregate(ctx, e.selection.InGroups(e.fields(depth), groups), query.Aggregation{Metrics: e.metrics, By: e.fields(depth), Grid: e.grid})
}

func (e engineSource) beside(ctx context.Context, depth int, parents, groups []query.Path) ([]query.Group, error) {
	rest := e.selection.InGroups(e.fields(depth), parents).Beside(e.fields(depth+1), groups)
	return e.aggregate(ctx, rest, query.Aggregation{Metrics: e.metrics, By: e.fields(depth), Grid: e.grid})
}

// cube is the groups by all keys and by time, from which any coarser ones can be merged.
type cube struct {
	plan *breakdownPlan
	// metrics are the plan's, and then those that only rank.
	metrics []query.Metric
	cells   []query.Group
}

func (c cube) ranked(_ context.Context, depth int, _ []query.Path) ([]query.Group, error) {
	groups, order := c.merged(depth, false, nil), slices.Index(c.metrics, c.plan.keys[depth-1].order)
	for i, group := range groups {
		groups[i].Values = slices.Concat(group.Values[order:order+1], group.Values[:len(c.plan.metrics)])
	}
	return groups, nil
}

func (c cube) among(_ context.Context, depth int, _ []query.Path) ([]query.Group, error) {
	return c.shown(c.merged(depth, true, nil)), nil
}

func (c cube) beside(_ context.Context, depth int, _, groups []query.Path) ([]query.Group, error) {
	named := map[groupKey]bool{}
	for _, group := range groups {
		named[pathKey(group)] = true
	}
	return c.shown(c.merged(depth, true, func(path []*record.Value) bool { return named[pathKey(path[:depth+1])] })), nil
}

func (c cube) shown(groups []query.Group) []query.Group {
	for i, group := range groups {
		groups[i].Values = group.Values[:len(c.plan.metrics)]
	}
	return groups
}

// merged groups the cells by their first keys. It changes none, since the cache may hold them.
func (c cube) merged(depth int, byTime bool, skip func(path []*record.Value) bool) (groups []query.Group) {
	type place struct {
		key    groupKey
		bucket int
	}
	mergers := make([]func(a, b float64) float64, len(c.metrics))
	for m, metric := range c.metrics {
		mergers[m] = merger(metric)
	}
	places := map[place]int{}
	for _, cell := range c.cells {
		if skip != nil && skip(cell.By) {
			continue
		}
		if !byTime {
			cell.Bucket = 0
		}
		here := place{pathKey(cell.By[:depth]), cell.Bucket}
		at, known := places[here]
		if !known {
			places[here], groups = len(groups), append(groups, query.Group{By: cell.By[:depth], Bucket: cell.Bucket, Values: slices.Clone(cell.Values)})
			continue
		}
		for m, value := range cell.Values {
			if sum := &groups[at].Values[m]; *sum == nil {
				*sum = value
			} else if value != nil {
				*sum = new(mergers[m](**sum, *value))
			}
		}
	}
	return groups
}

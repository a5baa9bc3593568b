package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

// aggregate runs an aggregation over a part of the reading's range, and reads only what the cache lacks.
func (r *reading) aggregate(ctx context.Context, selection query.Selection, aggregation query.Aggregation) ([]query.Group, error) {
	if r.cache == nil && r.thinning.every == 0 {
		return run(ctx, r, selection.Aggregate(aggregation))
	}
	// A range that slides over no stored line stays the same question.
	span := selection.Extent().Range
	selection = selection.Within(span)
	switch {
	case aggregation.Grid == nil:
		return r.rememberGroups(selection, span, aggregation, func() ([]query.Group, error) { return r.aggregateStaged(ctx, selection, span, aggregation) })
	case aggregation.Limit == 0:
		return r.aggregateBuckets(ctx, selection, span, aggregation)
	}
	all := aggregation
	all.Limit = max(aggregation.Limit, MaxLimit) + 1
	groups, err := r.aggregateBuckets(ctx, selection, span, all)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(groups, func(a, b query.Group) int { return compareGroups(aggregation, a, b) })
	return groups[:min(len(groups), aggregation.Limit)], nil
}

func (r *reading) rememberGroups(selection query.Selection, span catalog.Range, aggregation query.Aggregation, read func() ([]query.Group, error)) ([]query.Group, error) {
	return gateway.Remember(r.cache, r.cacheKey(selection, aggregation), span, func() ([]query.Group, int, error) {
		groups, err := read()
		return groups, bytesOf(groups), err
	})
}

// buckets holds the groups of each bucket, by the part of its time that was read.
type buckets map[catalog.Range][]query.Group

// aggregateBuckets takes the buckets that still hold from the cache, and reads the others in one statement.
// With a limit, the result has the groups that come first, and may have more.
func (r *reading) aggregateBuckets(ctx context.Context, selection query.Selection, span catalog.Range, aggregation query.Aggregation) ([]query.Group, error) {
	grid := *aggregation.Grid
	length, zone := grid.Edges[1].Sub(grid.Edges[0]), r.criteria.Zone.String()
	slot := gateway.Recall[buckets](r.cache, r.slidingKey(selection, aggregation.Metrics, aggregation.By, length, zone, r.thinning.every, r.thinning.perBucket))
	var groups []query.Group
	var missing []catalog.Range
	known := buckets{}
	for number := range len(grid.Edges) - 1 {
		part := grid.Bucket(number).Within(span)
		if kept, found := slot.Value[part]; found && slot.Holds(part) {
			slot.Use()
			known[part] = kept
			for _, group := range kept {
				group.Bucket = number
				groups = append(groups, group)
			}
		} else if !part.Empty() {
			known[part], missing = nil, append(missing, part)
		}
	}
	if len(missing) == 0 {
		return groups, nil
	}
	var read []query.Group
	for _, statement := range selection.AggregateDuring(aggregation, r.thinning.within(missing...)...) {
		found, err := run(ctx, r, statement)
		if err != nil {
			return nil, err
		}
		read = append(read, found...)
	}
	r.thinning.scale(aggregation.Metrics, read)
	for _, group := range read {
		part := grid.Bucket(group.Bucket).Within(span)
		known[part] = append(known[part], group)
	}
	if groups = append(groups, read...); aggregation.Limit == 0 || len(read) < aggregation.Limit {
		slot.Keep(known, bytesOf(groups)+bucketBytes*len(known))
	}
	return groups, nil
}

// compareGroups is the order in which the engine gives the groups of an aggregation with a limit.
func compareGroups(aggregation query.Aggregation, a, b query.Group) int {
	order := cmp.Or(nilLast(a.Values[0], b.Values[0], func(a, b float64) int { return cmp.Compare(b, a) }), cmp.Compare(a.Bucket, b.Bucket))
	for i := 0; order == 0 && i < len(aggregation.By); i++ {
		one, other := a.By[i], b.By[i]
		if catalog.IsCore(aggregation.By[i].Name) { // it is stored as empty where it is missing
			one, other = cmp.Or(one, &record.Value{}), cmp.Or(other, &record.Value{})
		}
		order = nilLast(one, other, func(a, b record.Value) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Number, b.Number), cmp.Compare(a.Int, b.Int), strings.Compare(a.String(), b.String()))
		})
	}
	return order
}

func nilLast[T any](a, b *T, compare func(a, b T) int) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return compare(*a, *b)
}

// These are about what each takes in memory, beside its text.
const bucketBytes, groupBytes, valueBytes, metricBytes = 64, 112, 56, 16

func bytesOf(groups []query.Group) (size int) {
	for _, group := range groups {
		size += groupBytes + metricBytes*len(group.Values) + valueBytes*len(group.By)
		for _, value := range group.By {
			if value != nil {
				size += len(value.Text)
			}
		}
	}
	return size
}

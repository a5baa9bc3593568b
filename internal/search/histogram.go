package search

import (
	"context"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const histogramBars = 100

// histogram counts the matches by time and level. The total is its sum, so the two always agree.
func (r *reading) histogram(ctx context.Context) (*Histogram, *uint64, error) {
	return r.histogramOf(func(grid *query.Grid) ([]query.Group, error) {
		return r.aggregate(ctx, r.selection, countByLevel(grid))
	})
}

// histogramOfLines is histogram for a page that holds every match.
func (r *reading) histogramOfLines(lines []query.Line) (*Histogram, *uint64, error) {
	return r.histogramOf(func(grid *query.Grid) (groups []query.Group, _ error) {
		for _, line := range lines {
			groups = append(groups, query.LevelCount(grid.Number(line.Time), line.Level, 1))
		}
		return groups, nil
	})
}

func (r *reading) histogramOf(count func(*query.Grid) ([]query.Group, error)) (*Histogram, *uint64, error) {
	length, name := query.RoundInterval(r.criteria.Range, r.thinning.bars())
	grid, err := query.NewGrid(r.criteria.Range, length, r.criteria.Zone)
	if err != nil {
		return nil, nil, err
	}
	histogram := &Histogram{Interval: name, Buckets: make([]Bucket, len(grid.Edges)-1)}
	for i := range histogram.Buckets {
		histogram.Buckets[i] = Bucket{Start: grid.Edges[i].UTC(), End: grid.Edges[i+1].UTC(), Levels: map[string]uint64{}}
	}
	groups, err := count(&grid)
	var total uint64
	for _, group := range groups {
		level, lines := "none", uint64(*group.Values[0])
		if group.By[0] != nil {
			level = group.By[0].Text
		}
		bucket := &histogram.Buckets[group.Bucket]
		bucket.Levels[level] += lines
		bucket.Count += lines
		total += lines
	}
	return histogram, &total, err
}

func countByLevel(grid *query.Grid) query.Aggregation {
	return query.Aggregation{Metrics: []query.Metric{query.Count()}, By: []syntax.Field{query.ParseField(record.Level)}, Grid: grid}
}

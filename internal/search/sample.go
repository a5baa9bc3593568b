package search

import (
	"context"
	"math"
	"slices"
	"sort"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// What a sample costs is the number of places in the table that it reads, not the number of its lines.
const (
	sampleBuckets = 2000
	leastPicks    = 48
	// A place costs several times as much when its custom fields are read too.
	mostPicks, mostCorePicks = 100, 250
	// Errors lie together on disk, so this many cost no more than the picks do.
	cheapErrors = 500_000
	// Up to this many lines for each pick allowed are all read, however far apart they lie.
	fewLinesPerPick = 3
)

// sample is lines that stand for all that match.
type sample struct {
	rows []record.Row
	// weights holds the number of lines that each row stands for. They add up to total.
	weights []float64
	// total is exact.
	total uint64
}

// complete reports that the sample is every matching line.
func (s sample) complete() bool { return uint64(len(s.rows)) == s.total }

// sampling says which sample to take.
type sampling struct {
	// size is about how many lines are wanted.
	size int
	// onlyCore leaves out the custom fields, which makes it faster.
	onlyCore bool
	// change, if set, makes other criteria of the reading's.
	change func(*query.Criteria)
	// spans, if set, are where change keeps the reading's lines, and all of them. They are quicker to count so.
	spans []catalog.Range
}

// stratum is a part of the matching lines that is sampled by itself.
type stratum struct {
	filter   syntax.Node
	isErrors bool
	// counts holds its lines in each bucket.
	counts []float64
	total  float64
}

// sample counts the matches in small buckets of time, picks buckets in proportion to their counts, and draws
// lines from those, so a short burst gets its share. Errors are drawn apart, since they are few and matter most.
// The same lines always give the same sample.
func (r *reading) sample(ctx context.Context, want sampling) (sample, error) {
	criteria := r.criteria
	if want.change != nil {
		want.change(&criteria)
	}
	selection, err := query.Select(r.targets, criteria)
	if err != nil {
		return sample{}, err
	}
	extent := selection.Extent()
	if extent.Range.Empty() {
		return sample{}, nil
	}
	criteria.Range = extent.Range
	grid, err := query.NewGrid(extent.Range, bucketLength(extent.Range, extent.Lines), time.UTC)
	if err != nil {
		return sample{}, err
	}
	counted := []query.Selection{selection.Within(extent.Range)}
	if want.spans != nil {
		counted = nil
		for _, span := range want.spans {
			counted = append(counted, r.selection.Within(span.Within(extent.Range)))
		}
	}
	strata, err := r.stratify(ctx, counted, grid)
	if err != nil {
		return sample{}, err
	}
	parts := make([]sample, len(strata))
	group, ctx := errgroup.WithContext(ctx)
	for i, part := range strata {
		// Each gets half, and what the other has no use for.
		size, own := max(want.size/2, want.size-int(strata[1-i].total), 1), criteria
		own.Filter = syntax.AllOf(criteria.Filter, part.filter)
		group.Go(func() (err error) {
			parts[i], err = r.draw(ctx, own, grid, part, sampling{size: size, onlyCore: want.onlyCore})
			return err
		})
	}
	err = group.Wait()
	return sample{slices.Concat(parts[0].rows, parts[1].rows), slices.Concat(parts[0].weights, parts[1].weights), parts[0].total + parts[1].total}, err
}

// bucketLength is in whole minutes where that changes little, as those may be counted already.
func bucketLength(span catalog.Range, lines float64) time.Duration {
	length := time.Duration((span.To-span.From)/(int64(min(sampleBuckets, lines/leastSliceLines))+1) + 1)
	if length < 40*time.Second {
		return length
	}
	return length.Round(time.Minute)
}

func (r *reading) stratify(ctx context.Context, selections []query.Selection, grid query.Grid) ([2]stratum, error) {
	isError := syntax.AnyOf(syntax.Having(record.Level, record.Text("error")), syntax.Having(record.Level, record.Text("fatal")))
	strata := [2]stratum{{filter: syntax.Not{Node: isError}}, {filter: isError, isErrors: true}}
	for i := range strata {
		strata[i].counts = make([]float64, len(grid.Edges)-1)
	}
	var groups []query.Group
	for _, selection := range selections {
		found, err := run(ctx, r, selection.Aggregate(countByLevel(&grid)))
		if err != nil {
			return strata, err
		}
		groups = append(groups, found...)
	}
	for _, group := range groups {
		part := &strata[0]
		if level := group.By[0]; level != nil && (level.Text == "error" || level.Text == "fatal") {
			part = &strata[1]
		}
		part.counts[group.Bucket] += *group.Values[0]
		part.total += *group.Values[0]
	}
	return strata, nil
}

func (r *reading) draw(ctx context.Context, criteria query.Criteria, grid query.Grid, part stratum, want sampling) (sample, error) {
	selection, err := query.Select(r.targets, criteria)
	if err != nil || part.total == 0 {
		return sample{}, err
	}
	chances, shares := part.plan(want)
	page := query.Page{Limit: 2*want.size + 1000, OnlyCore: want.onlyCore}
	lines, err := run(ctx, r, selection.Sampled(grid, shares).Rows(page))
	if tooMuch(err) && want.size > 1 {
		want.size = max(min(want.size, int(part.total))/4, 1)
		return r.draw(ctx, criteria, grid, part, want)
	}
	if tooMuch(err) || err == nil && len(lines) == 0 { // a draw of very few lines may give too many, or none
		page.Limit = 1
		lines, err = run(ctx, r, selection.Rows(page))
		return sample{r.rows(lines), slices.Repeat([]float64{part.total}, len(lines)), uint64(part.total)}, err
	}
	if err != nil {
		return sample{}, err
	}
	drawn := sample{rows: r.rows(lines), weights: make([]float64, len(lines)), total: max(uint64(part.total), uint64(len(lines)))}
	var sum float64
	for i, line := range lines {
		bucket := sort.Search(len(shares), func(b int) bool { return grid.Edges[b+1].UnixNano() > line.Time })
		drawn.weights[i] = 1 / (chances[bucket] * shares[bucket])
		sum += drawn.weights[i]
	}
	for i := range drawn.weights {
		drawn.weights[i] *= float64(drawn.total) / sum
	}
	return drawn, nil
}

// plan gives each bucket its chance of being picked and, if it was, the share of its lines to draw.
func (s stratum) plan(want sampling) (chances, shares []float64) {
	size, most := float64(want.size), float64(mostPicks)
	if want.onlyCore {
		most = mostCorePicks
	}
	var used, typical float64
	for _, count := range s.counts {
		used, typical = used+min(count, 1), typical+count*count/s.total
	}
	picks := min(max(size/typical, leastPicks), most)
	pickAll := used <= 2*picks || s.total <= min(size, fewLinesPerPick*most) || s.isErrors && s.total <= cheapErrors
	chances, shares = make([]float64, len(s.counts)), make([]float64, len(s.counts))
	reached := 0.5
	for i, count := range s.counts {
		if chances[i] = min(1, picks*count/s.total); pickAll {
			chances[i] = min(1, count)
		}
		if before := reached; chances[i] > 0 {
			if reached += chances[i]; math.Floor(reached) > math.Floor(before) {
				shares[i] = min(1, size/s.total/chances[i])
			}
		}
	}
	return chances, shares
}

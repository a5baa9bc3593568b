package search

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/patterns"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// How a pattern compares with the preceding range.
const (
	// TrendNew says that no line of that range has it.
	TrendNew = "new"
	// TrendRising says that it is at least risingFactor times as frequent, and not by chance.
	TrendRising = "rising"
)

const (
	risingFactor   = 3
	risingEvidence = 15
	// mostRecounts bounds the patterns that are counted exactly because a sample of the preceding range has none of their lines.
	mostRecounts = 12
	// Of a range that the table covers only in part, a pattern is new if it would have had leastMissed lines there.
	leastMissed = 5
)

// precedingLines are those of the range of the same length that ends where the reading's starts.
type precedingLines struct {
	sample
	span catalog.Range
	// coverage is the time that the tables had lines for then, as a share of that in the reading's range.
	coverage float64
}

// preceding returns nil if the tables had no lines at all then, since everything would be new.
func (r *reading) preceding(ctx context.Context) (*precedingLines, error) {
	now := r.criteria.Range
	if now.From <= 0 {
		return nil, nil
	}
	span := catalog.Range{From: max(0, now.From-(now.To-now.From)), To: now.From}
	held := r.span()
	covered := func(part catalog.Range) float64 {
		part = part.Within(catalog.Range{From: held.Oldest.UnixNano(), To: held.Newest.UnixNano() + 1})
		return float64(max(0, part.To-part.From))
	}
	if held.Oldest.IsZero() || covered(span) == 0 || covered(now) == 0 {
		return nil, nil
	}
	drawn, err := r.allOrSample(ctx, wholePatterns/2, sampling{size: patternSample / 2, onlyCore: true, change: func(c *query.Criteria) { c.Range = span }})
	if err == nil && drawn.total == 0 {
		var lines uint64
		if lines, err = r.countWhere(ctx, span, syntax.All{}); lines == 0 {
			return nil, err
		}
	}
	return &precedingLines{drawn, span, covered(span) / covered(now)}, err
}

func (r *reading) countWhere(ctx context.Context, span catalog.Range, filter syntax.Node) (uint64, error) {
	selection, err := r.reselect(func(c *query.Criteria) { c.Range, c.Filter = span, filter })
	if err != nil {
		return 0, err
	}
	return r.count(ctx, selection)
}

func (r *reading) markTrends(ctx context.Context, tallies []*patternTally, set *patterns.Set, before *precedingLines) error {
	estimates := make([]estimate, set.Len())
	for i, row := range before.rows {
		if number := set.Match(row.Message); number != patterns.None {
			estimates[number].add(before.weights[i])
		}
	}
	var unseen []*patternTally
	for _, tally := range tallies {
		if then := estimates[tally.number]; then.lines > 0 || before.complete() {
			tally.compare(then, before.coverage)
		} else {
			unseen = append(unseen, tally)
		}
	}
	// The more often a pattern was drawn now, the less likely it is that the earlier sample only missed it.
	slices.SortStableFunc(unseen, func(a, b *patternTally) int { return cmp.Compare(b.observations(), a.observations()) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for _, tally := range unseen[:min(len(unseen), mostRecounts)] {
		if filter, ok := set.Query(tally.number); ok {
			group.Go(func() error {
				lines, err := r.countWhere(ctx, before.span, syntax.AllOf(r.criteria.Filter, filter))
				tally.compare(estimate{lines: float64(lines)}, before.coverage)
				return err
			})
		}
	}
	return group.Wait()
}

// compare takes a count of none as exact.
func (t *patternTally) compare(then estimate, coverage float64) {
	t.before = new(wholeLines(then.lines))
	expected := t.lines * coverage
	switch {
	case then.lines == 0:
		if coverage > 0.9 || expected >= leastMissed {
			t.trend = TrendNew
		}
	case min(expected, t.lines) >= risingFactor*then.lines &&
		contrast.RateEvidence(t.observations(), 1/t.unit(), then.observations(), coverage/then.unit()) >= risingEvidence:
		t.trend = TrendRising
	}
}

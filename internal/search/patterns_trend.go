package search

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/patterns"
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
	mostRecounts, mostRecountBlocks = 12, 20
	// A pattern that was drawn leastSeen times now is seldom missed by the earlier sample.
	leastSeen = 15
	// Of a range that the table covers only in part, a pattern is new if it would have had leastMissed lines there.
	leastMissed = 5
)

func (r *reading) markTrends(ctx context.Context, tallies []*patternTally, set *patterns.Set, before *precedingLines) error {
	estimates := make([]estimate, set.Len())
	for i, row := range before.rows {
		if number := set.Match(row.Message); number != patterns.None {
			estimates[number].add(before.weights[i])
		}
	}
	var unseen []*patternTally
	seenWords := map[string]bool{}
	for _, tally := range tallies {
		if then := estimates[tally.number]; then.lines == 0 && !before.complete() {
			unseen = append(unseen, tally)
		} else {
			tally.compare(then, before.coverage)
			for _, word := range set.Words(tally.number) {
				seenWords[word] = true
			}
		}
	}
	// Most were only missed by the sample. Worth a count are those that it should have met, and those with a word that it lacks.
	unseen = slices.DeleteFunc(unseen, func(tally *patternTally) bool {
		return !before.shouldHave(tally) && !slices.ContainsFunc(set.Words(tally.number), func(word string) bool { return !seenWords[word] })
	})
	slices.SortStableFunc(unseen, func(a, b *patternTally) int { return cmp.Compare(b.observations(), a.observations()) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for _, tally := range unseen[:min(len(unseen), mostRecounts)] {
		if filter, ok := set.Query(tally.number, true); ok {
			words := set.Words(tally.number)
			group.Go(func() error { return r.recount(ctx, tally, filter, words, before) })
		}
	}
	return group.Wait()
}

// shouldHave reports that the sample would hardly have missed a pattern that was as frequent then as now.
func (p *precedingLines) shouldHave(tally *patternTally) bool {
	return tally.observations() >= leastSeen && (tally.unit() > 1 || tally.lines*p.coverage*float64(len(p.rows))/float64(p.total) >= leastMissed)
}

// recount counts a pattern's earlier lines exactly. That reads every block that has its words, so for a pattern
// that was probably just missed, the index is first asked whether those are few.
func (r *reading) recount(ctx context.Context, tally *patternTally, filter syntax.Node, words []string, before *precedingLines) error {
	if !before.shouldHave(tally) {
		terms := make([]syntax.Node, len(words))
		for i, word := range words {
			terms[i] = syntax.Term{Value: syntax.Value{Parts: []string{word}}}
		}
		if lines, err := r.countWhere(ctx, before.span, syntax.AllOf(terms...)); err != nil || lines > mostRecountBlocks {
			return err
		}
	}
	lines, err := r.countWhere(ctx, before.span, syntax.AllOf(r.criteria.Filter, filter))
	tally.compare(estimate{lines: float64(lines)}, before.coverage)
	return err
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

package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	// Somebody who has lines to read is not waiting for hints, so those get less of the engine's time.
	// So does the last resort, which no index helps, and which follows all the other probes.
	probeBudget, shortProbeBudget = 600 * time.Millisecond, 250 * time.Millisecond
	firstProbeLines               = 50_000
)

// probeWith asks a question of the search as change makes it, at a bounded cost.
func probeWith[T any](ctx context.Context, p *prober, change func(*query.Criteria), oldestFirst bool, ask question[T]) (widened[T], error) {
	var filter syntax.Node
	selection, err := p.reselect(func(criteria *query.Criteria) {
		change(criteria)
		filter = criteria.Filter
	})
	if err != nil || p.turns.Acquire(ctx, 1) != nil {
		// A guess that does not compile, or for which there is no time, is no fault of the request.
		p.partial.Store(true)
		return widened[T]{partial: true}, nil
	}
	defer p.turns.Release(1)
	limits := widening{lines: firstProbeLines, budget: probeBudget, oldestFirst: oldestFirst}
	if p.found || p.resorting && readsEveryField(filter) {
		limits.budget = shortProbeBudget
	} else if !readsEveryField(filter) {
		// It costs about what the search did, and to miss the cause is worse than to be late with it.
		limits.extra = hintsPatience
	}
	result, err := widen(ctx, selection, limits, ask)
	if result.partial {
		p.partial.Store(true)
	}
	return result, err
}

func readsEveryField(filter syntax.Node) bool {
	return slices.ContainsFunc(slices.Collect(syntax.Terms(filter)), func(term syntax.Term) bool { return term.Field.Scope == syntax.Anywhere })
}

// tally is a number of lines. It is a lower bound if it is partial.
type tally widened[uint64]

func (p *prober) tally(ctx context.Context, change func(*query.Criteria)) (tally, error) {
	counted, err := probeWith(ctx, p, change, false, func(ctx context.Context, part query.Selection) (uint64, catch, error) {
		count, err := p.count(ctx, part)
		return count, catchOf(count, math.MaxUint64), err
	})
	return tally(counted), err
}

func filteredBy(filter syntax.Node) func(*query.Criteria) {
	return func(criteria *query.Criteria) { criteria.Filter = filter }
}

// phrase writes the number before a noun and its verb, as in "At least 2 lines have".
func (t tally) phrase(one, many string) string {
	text := humanize.Comma(int64(t.answer)) + " " + many
	if t.answer == 1 {
		text = "1 " + one
	}
	if t.partial {
		return "At least " + text
	}
	return text
}

func (t tally) match() string { return t.phrase("line matches", "lines match") }

// hint is for the search with another filter, or with the same one if that is nil.
func (t tally) hint(kind, action string, filter syntax.Node, format string, args ...any) Hint {
	hint := Hint{Kind: kind, Action: action, Message: fmt.Sprintf(format, args...), Count: &t.answer, AtLeast: t.partial}
	if _, everything := filter.(syntax.All); everything {
		hint.Query = new("")
	} else if filter != nil {
		hint.Query = new(syntax.Print(filter))
	}
	return hint
}

// cited sets a user's text apart in a message, and keeps it short.
func cited(text string) string {
	const length = 60
	if utf8.RuneCountInString(text) > length {
		return fmt.Sprintf("“%.*s…”", length, text)
	}
	return "“" + text + "”"
}

package search

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	// Somebody who has lines to read is not waiting for hints, so those get less of the engine's time.
	probeBudget, idleProbeBudget = 800 * time.Millisecond, 250 * time.Millisecond
	hintsPatience                = 8 * time.Second
	firstProbeLines              = 100_000
	// probesAtOnce leaves most of the gateway to other searches.
	probesAtOnce = 3
)

// Hints says why a search finds nothing, or what it misses. The likeliest cause is first.
type Hints struct {
	Hints []Hint `json:"hints"`
	// Partial says that some probe looked only at a part of its range, so there may be more to say.
	Partial bool  `json:"partial"`
	Stats   Stats `json:"stats"`
}

// Hint is a cause, and the changes to the search that put it right. What is not set stays as it was.
type Hint struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Action is a label for the changed search.
	Action string `json:"action,omitempty"`
	// Count is the number of lines that the changed search finds, or no more than that if AtLeast is set.
	Count      *uint64     `json:"count,omitempty"`
	AtLeast    bool        `json:"at_least,omitempty"`
	Query      *string     `json:"q,omitempty"`
	From       string      `json:"from,omitempty"`
	To         string      `json:"to,omitempty"`
	AllDomains bool        `json:"all_domains,omitempty"`
	Fields     []FieldHint `json:"fields,omitempty"`
}

// FieldHint is one of the other fields that have a word, with the query that finds it there.
type FieldHint struct {
	Name    string `json:"name"`
	Count   uint64 `json:"count"`
	AtLeast bool   `json:"at_least,omitempty"`
	Query   string `json:"q"`
}

// prober tries searches that are near to the one that was made.
type prober struct {
	*reading
	scope Scope
	// found says that the search itself has lines.
	found   bool
	turns   *semaphore.Weighted
	partial atomic.Bool
}

type hintProbe func(context.Context) ([]Hint, error)

// Hints explains an empty search, and says of any other what it misses.
func (s *Service) Hints(ctx context.Context, who access.Principal, scope Scope) (Hints, error) {
	return read(ctx, s, who, scope, nil, func(r *reading) (Hints, error) {
		p := &prober{reading: r, scope: scope, turns: semaphore.NewWeighted(probesAtOnce)}
		hints, err := p.explain(ctx)
		result := Hints{Hints: append([]Hint{}, hints...), Partial: p.partial.Load(), Stats: r.stats()}
		result.Stats.Sampled = result.Partial
		return result, err
	})
}

func (p *prober) explain(ctx context.Context) ([]Hint, error) {
	if p.span().Newest.IsZero() {
		return []Hint{{Kind: "empty_table", Message: "There are no lines here at all: none has been sent yet, or all have expired. Upload a file, or send some with logbay send."}}, nil
	}
	lines, _, err := newWalk(p.selection, query.Page{Limit: 1, OnlyCore: true}).fill(ctx, p.reading)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, hintsPatience)
	defer cancel()
	if p.found = len(lines) > 0; p.found {
		return allHints(ctx, p.unknownFields, p.otherFields, p.future)
	}
	hints, err := allHints(ctx, p.unknownFields, p.otherDomains, p.wholeValues, p.otherFields, p.insideWords, p.future, p.earlier, p.later, p.wordsApart, p.oneTerm)
	if err == nil && !slices.ContainsFunc(hints, func(hint Hint) bool { return hint.Count != nil && *hint.Count > 0 }) {
		var last []Hint
		last, err = p.lastResort(ctx)
		hints = append(hints, last...)
	}
	return hints, err
}

// allHints runs probes at once, and keeps their order.
func allHints(ctx context.Context, probes ...hintProbe) ([]Hint, error) {
	hints := make([][]Hint, len(probes))
	group, ctx := errgroup.WithContext(ctx)
	for i, probe := range probes {
		group.Go(func() (err error) {
			hints[i], err = probe(ctx)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(hints...), err
}

// probeWith asks a question of the search as change makes it, at a bounded cost.
func probeWith[T any](ctx context.Context, p *prober, change func(*query.Criteria), oldestFirst bool,
	ask func(context.Context, query.Selection) (T, bool, error),
) (widened[T], error) {
	selection, err := p.reselect(change)
	if err != nil || p.turns.Acquire(ctx, 1) != nil {
		// A guess that does not compile, or for which there is no time, is no fault of the request.
		p.partial.Store(true)
		return widened[T]{partial: true}, nil
	}
	defer p.turns.Release(1)
	limits := widening{lines: firstProbeLines, budget: probeBudget, oldestFirst: oldestFirst}
	if p.found {
		limits.budget = idleProbeBudget
	}
	result, err := widen(ctx, selection, limits, ask)
	if result.partial {
		p.partial.Store(true)
	}
	return result, err
}

// tally is a number of lines. It is a lower bound if it is partial.
type tally widened[uint64]

func (p *prober) tally(ctx context.Context, change func(*query.Criteria)) (tally, error) {
	counted, err := probeWith(ctx, p, change, false, func(ctx context.Context, part query.Selection) (uint64, bool, error) {
		count, err := p.count(ctx, part)
		return count, false, err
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

package search

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
)

const (
	hintsPatience = 10 * time.Second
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
	AnyArrival bool        `json:"any_arrival,omitempty"`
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
	found bool
	// resorting says that the other probes have ended, and found nothing.
	resorting bool
	turns     *semaphore.Weighted
	partial   atomic.Bool
}

type hintProbe func(context.Context) ([]Hint, error)

// Hints explains an empty search, and says of any other what it misses.
func (s *Service) Hints(ctx context.Context, who access.Principal, scope Scope) (Hints, error) {
	return read(ctx, s, who, "hints", scope, nil, func(r *reading) (Hints, error) {
		p := &prober{reading: r, scope: scope, turns: semaphore.NewWeighted(probesAtOnce)}
		hints, err := p.explain(ctx)
		result := Hints{Hints: append([]Hint{}, hints...), Partial: p.partial.Load(), Stats: r.stats()}
		result.Stats.Sampled = result.Partial
		return result, err
	})
}

func (p *prober) explain(ctx context.Context) ([]Hint, error) {
	if empty := p.span().Newest.IsZero(); empty && p.restricted() {
		return []Hint{{Kind: "empty_table", Message: "None of the lines here is shared with you. If you expect some, ask an owner of the table."}}, nil
	} else if empty {
		return []Hint{{Kind: "empty_table", Message: "There are no lines here at all: none has been sent yet, or all have expired. Upload a file, or send some with logbay send."}}, nil
	}
	lines, _, err := newWalk(p.selection, query.Page{Limit: 1, OnlyCore: true}).fill(ctx, p.reading)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, hintsPatience)
	defer cancel()
	if p.found = len(lines) > 0; p.found {
		return allHints(ctx, p.asSentence, p.unknownFields, p.otherFields, p.future)
	}
	hints, err := allHints(ctx,
		p.asSentence, p.unknownFields, p.otherArrivals, p.otherDomains, p.wholeValues, p.otherFields, p.insideWords, p.future, p.earlier, p.later, p.wordsApart, p.oneTerm)
	if err == nil && !slices.ContainsFunc(hints, func(hint Hint) bool { return hint.Count != nil && *hint.Count > 0 }) {
		var last []Hint
		p.resorting = true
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

package search

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// leastZoneError is more than clocks drift, and less than any two zones that are mistaken for each other differ.
const leastZoneError = 25 * time.Minute

func (p *prober) otherDomains(ctx context.Context) ([]Hint, error) {
	if len(p.criteria.Domains) == 0 {
		return nil, nil
	}
	everywhere := func(criteria *query.Criteria) { criteria.Domains = nil }
	count, err := p.tally(ctx, everywhere)
	if count.answer == 0 {
		return nil, err
	}
	domains, err := p.commonest(ctx, everywhere, syntax.Field{Scope: syntax.Named, Name: record.Domain})
	where := ""
	if len(domains) > 0 {
		where = ", as in " + cited(domains[0].String())
	}
	hint := count.hint("other_domains", "Search all domains", nil, "%s outside the chosen domains%s.", count.match(), where)
	hint.AllDomains = true
	return []Hint{hint}, err
}

func (p *prober) otherArrivals(ctx context.Context) ([]Hint, error) {
	if !p.scope.ByArrival() {
		return nil, nil
	}
	unbound := &prober{reading: &reading{query: p.query, criteria: p.criteria, targets: slices.Clone(p.targets)}, turns: p.turns}
	unbound.criteria.Lateness = 0
	for i := range unbound.targets {
		unbound.targets[i].Arrival = catalog.AllTime()
	}
	count, err := unbound.tally(ctx, filteredBy(p.criteria.Filter))
	if count.answer == 0 {
		return nil, err
	}
	hint := count.hint("other_arrivals", "Whenever they arrived", nil, "%s, but did not arrive in the chosen time.", count.match())
	hint.AnyArrival = true
	return []Hint{hint}, err
}

// ahead is how far the newest line lies in the future, or 0 if no wrong zone would explain that.
func (p *prober) ahead() time.Duration {
	if ahead := p.span().Newest.Sub(p.criteria.Now); ahead >= leastZoneError {
		return ahead
	}
	return 0
}

func (p *prober) earlier(ctx context.Context) ([]Hint, error) {
	count, err := p.matchesIn(ctx, filteredBy(p.criteria.Filter), catalog.Range{To: p.criteria.Range.From}, false)
	if count.answer == 0 {
		return nil, err
	}
	return []Hint{count.hintThen("outside_range", nil, "%s before this range, up to %s its start.",
		count.match(), gapBetween(count.covered.To, p.criteria.Range.From, "before"))}, err
}

func (p *prober) later(ctx context.Context) ([]Hint, error) {
	after := catalog.Range{From: p.criteria.Range.To, To: catalog.AllTime().To}
	if p.ahead() > 0 {
		after.To = p.criteria.Now.UnixNano()
	}
	count, err := p.matchesIn(ctx, filteredBy(p.criteria.Filter), after, true)
	if count.answer == 0 {
		return nil, err
	}
	return []Hint{count.hintThen("outside_range", nil, "%s after this range, from %s its end.",
		count.match(), gapBetween(p.criteria.Range.To, count.covered.From, "after"))}, err
}

func gapBetween(from, to int64, side string) string {
	if to-from < int64(time.Second) {
		return "just " + side
	}
	return humanize.RelTime(time.Unix(0, from), time.Unix(0, to), side, side)
}

func (p *prober) future(ctx context.Context) ([]Hint, error) {
	now := p.criteria.Now.UnixNano()
	// Somebody who has lines from a time in the past is missing nothing.
	if p.ahead() == 0 || p.found && p.criteria.Range.To < now {
		return nil, nil
	}
	count, err := p.matchesIn(ctx, filteredBy(p.criteria.Filter), catalog.Range{From: max(now, p.criteria.Range.To), To: catalog.AllTime().To}, true)
	if count.answer == 0 {
		return nil, err
	}
	ahead := strings.TrimSuffix(p.ahead().Round(15*time.Minute).String(), "0s")
	return []Hint{count.hintThen("future", nil,
		"%s in the future: the newest line is about %s ahead, which means a wrong time zone. Have the sender write its offset, or send with tz set to its zone.",
		count.match(), strings.Replace(ahead, "h0m", "h", 1))}, err
}

// matchesIn finds the whole seconds that hold the matches of a changed search within a range, and counts the matches in those.
func (p *prober) matchesIn(ctx context.Context, change func(*query.Criteria), within catalog.Range, oldestFirst bool) (tally, error) {
	const second = int64(time.Second)
	during := func(criteria *query.Criteria) {
		change(criteria)
		criteria.Range = within
	}
	bounds, err := probeWith(ctx, p, during, oldestFirst, func(ctx context.Context, part query.Selection) (catalog.Range, catch, error) {
		rows, err := run(ctx, p.reading, part.Bounds())
		if err != nil || rows[0].Empty() {
			return catalog.Range{}, caughtNothing, err
		}
		return rows[0], caughtSome, nil
	})
	if err != nil || bounds.answer.Empty() {
		return tally{}, err
	}
	within = catalog.Range{From: bounds.answer.From / second * second, To: (bounds.answer.To + second - 1) / second * second}
	count, err := p.tally(ctx, during)
	count.covered, count.partial = within, count.partial || bounds.partial
	return count, err
}

// hintThen is a hint that moves the range to what was counted.
func (t tally) hintThen(kind string, filter syntax.Node, format string, args ...any) Hint {
	hint := t.hint(kind, "Go to that time", filter, format, args...)
	hint.From, hint.To = time.Unix(0, t.covered.From).UTC().Format(time.RFC3339), time.Unix(0, t.covered.To).UTC().Format(time.RFC3339)
	return hint
}

// lastResort is for when no one change helps. It makes them all at once, and failing that, leads to whatever lines there are.
func (p *prober) lastResort(ctx context.Context) ([]Hint, error) {
	loosest := syntax.Rewrite(p.criteria.Filter, func(term syntax.Term, positive bool) syntax.Node {
		if looser, ok := p.asPartOfWord(term).(syntax.Term); ok && positive {
			if term = looser; term.Field.Scope == syntax.Default {
				term.Field.Scope = syntax.Anywhere
			}
		}
		return term
	})
	anywhere := func(filter syntax.Node) func(*query.Criteria) {
		return func(criteria *query.Criteria) { criteria.Filter, criteria.Domains = filter, nil }
	}
	count, err := p.matchesIn(ctx, anywhere(loosest), catalog.AllTime(), false)
	hint := count.hintThen("wider", loosest, "%s a wider search: at any time, in any domain and field, and inside longer words.", count.match())
	hint.Action, hint.AllDomains = "Widen the search", true
	if err != nil || count.answer > 0 {
		return []Hint{hint}, err
	}
	cause := "No line matches at any other time either, in any domain or field."
	if p.partial.Load() {
		cause = "A quick look at other times, domains and fields found no match either."
	}
	if count, err = p.tally(ctx, filteredBy(syntax.All{})); err != nil || count.answer > 0 {
		return []Hint{count.hint("no_match", "Clear the query", syntax.All{}, "%s %s in this range.", cause, count.phrase("other line is", "other lines are"))}, err
	}
	if count, err = p.matchesIn(ctx, anywhere(syntax.All{}), catalog.AllTime(), false); count.answer == 0 {
		return []Hint{{Kind: "no_match", Message: cause}}, err
	}
	hint = count.hintThen("no_match", syntax.All{}, "There are no lines here even without the query. %s", cause)
	hint.Action, hint.AllDomains = "Show the lines that there are", true
	return []Hint{hint}, err
}

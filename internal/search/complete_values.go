package search

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	// firstValueLines can be grouped by a map's entry in a fraction of the budget.
	firstValueLines = 40_000
	valueBudget     = 70 * time.Millisecond
	// valuePatience ends even the first part, since whoever asked has typed on by then.
	valuePatience = 3 * time.Second
	// valueGroups leaves room for those that cannot be offered, such as an array's other elements.
	valueGroups    = 5 * mostSuggestions
	mostTypedBytes = 1024
)

// values suggests the field's most frequent values in which a word starts as was typed, in any letter case.
func (c completer) values(ctx context.Context, result *Completion) ([]Suggestion, error) {
	field := c.caret.Field
	if c.lacks(field.Name) || len(c.caret.Typed) > mostTypedBytes {
		return nil, nil
	}
	if field.Name == record.Timestamp {
		return c.times(), nil
	}
	starts := syntax.Term{Field: field, Op: syntax.Has, Value: syntax.Value{Parts: []string{c.caret.Typed, ""}}}
	if c.caret.Typed == "" {
		starts.Op = syntax.Exists
	}
	selection, err := c.reselect(func(criteria *query.Criteria) { criteria.Filter = syntax.AllOf(c.caret.Rest, starts) })
	if err != nil { // the rest has a time that cannot be read
		if selection, err = c.reselect(func(criteria *query.Criteria) { criteria.Filter = starts }); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, valuePatience)
	defer cancel()
	aggregation := query.Aggregation{Metrics: []query.Metric{query.Count()}, By: []syntax.Field{field}, Limit: valueGroups}
	found, err := widen(ctx, selection, widening{lines: firstValueLines, budget: valueBudget},
		func(ctx context.Context, part query.Selection) ([]query.Group, catch, error) {
			groups, err := run(ctx, c.reading, part.Aggregate(aggregation))
			return groups, catchOf(len(groups), mostSuggestions), err
		})
	if result.Partial = found.partial; found.partial && !found.covered.Empty() && !c.restricted() { // the hidden lines decide it too
		result.Since = new(time.Unix(0, found.covered.From).UTC())
	}
	return c.offer(found.answer, regexp.MustCompile(starts.Value.WordPattern())), err
}

// offer joins what a search takes for one value, such as 200 and "200", and leaves out an array's other elements.
func (c completer) offer(groups []query.Group, fits *regexp.Regexp) (found []Suggestion) {
	places := map[string]int{}
	for _, group := range groups {
		if group.By[0] == nil {
			continue
		}
		label := group.By[0].String()
		text, ok := c.caret.SpellValue(*group.By[0])
		if !ok || !fits.MatchString(label) {
			continue
		}
		if _, seen := places[label]; !seen {
			places[label] = len(found)
			found = append(found, Suggestion{Kind: "value", Label: label, Text: c.finished(text), Start: c.caret.Start})
		}
		found[places[label]].Count += uint64(*group.Values[0])
	}
	typed := strings.ToLower(c.caret.Typed)
	later := func(s Suggestion) int {
		if strings.HasPrefix(strings.ToLower(s.Label), typed) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(found, func(a, b Suggestion) int { return cmp.Or(later(a)-later(b), cmp.Compare(b.Count, a.Count)) })
	return found[:min(len(found), mostSuggestions)]
}

// times stands in for the values of the timestamp, of which none is frequent.
func (c completer) times() (found []Suggestion) {
	for _, text := range []string{"now-5m", "now-15m", "now-1h", "now-24h"} {
		if strings.HasPrefix(text, strings.ToLower(c.caret.Typed)) {
			found = append(found, Suggestion{Kind: "value", Label: text, Text: c.finished(text), Start: c.caret.Start})
		}
	}
	return found
}

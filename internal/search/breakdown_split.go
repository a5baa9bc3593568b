package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// branches makes a parent's groups from the candidates, whose first value is the key's order.
func (k splitKey) branches(parent *Branch, candidates []query.Group) (branches []*Branch) {
	last := len(parent.path)
	for i, group := range k.fixed {
		group.path = append(slices.Clip(parent.path), &record.Value{Kind: record.Number, Number: float64(i)})
		if at := slices.IndexFunc(candidates, func(found query.Group) bool { return found.By[last].Number == float64(i) }); at >= 0 {
			group.Values = candidates[at].Values[1:]
		}
		branches = append(branches, &group)
	}
	if k.fixed != nil {
		return branches
	}
	slices.SortFunc(candidates, k.compare)
	var filters []syntax.Node
	for _, found := range candidates[:min(k.Size, len(candidates))] {
		branch := &Branch{Key: found.By[last], Values: found.Values[1:], path: found.By}
		filter := k.describe(branch)
		branch.Query = syntax.Print(filter)
		branches, filters = append(branches, branch), append(filters, filter)
	}
	if len(candidates) > k.Size && !k.HideOther {
		rest := syntax.Except(syntax.All{}, syntax.AnyOf(filters...))
		if !k.Missing {
			rest = syntax.AllOf(k.present(), rest)
		}
		branches = append(branches, &Branch{Label: "(other)", Other: true, Query: syntax.Print(rest), path: parent.path})
	}
	return branches
}

// describe labels a branch by its key, and returns the test for its lines.
func (k splitKey) describe(branch *Branch) syntax.Node {
	switch {
	case branch.Key == nil:
		branch.Label = "(missing)"
		return syntax.Except(syntax.All{}, k.present())
	case k.Step > 0:
		edge := func(steps float64) *float64 {
			// Three steps of 0.1 should read 0.3.
			number, _ := strconv.ParseFloat(strconv.FormatFloat(steps*k.Step, 'e', 14, 64), 64)
			return &number
		}
		span := models.NumberRange{From: edge(branch.Key.Number), To: edge(branch.Key.Number + 1)}
		branch.Key, branch.Label = &record.Value{Kind: record.Number, Number: *span.From}, rangeLabel(span)
		return rangeFilter(k.Field, span)
	}
	return syntax.Having(k.field.Name, *branch.Key)
}

func (k splitKey) present() syntax.Node {
	if k.Step > 0 {
		return rangeFilter(k.Field, models.NumberRange{})
	}
	return syntax.Term{Field: k.field, Op: syntax.Exists}
}

// compare is the engine's order: what has no value comes last in either direction, and the key decides ties.
func (k splitKey) compare(a, b query.Group) int {
	sign := -1
	if k.Ascending {
		sign = 1
	}
	one, other := a.By[len(a.By)-1], b.By[len(b.By)-1]
	byKey := func(sign int) int {
		return nilLast(one, other, func(a, b record.Value) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), sign*cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Int, b.Int), strings.Compare(a.String(), b.String())))
		})
	}
	if k.OrderBy == models.ByKey {
		return byKey(sign)
	}
	if order := nilLast(a.Values[0], b.Values[0], func(a, b float64) int { return sign * cmp.Compare(a, b) }); order != 0 {
		return order
	}
	return byKey(1)
}

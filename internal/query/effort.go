package query

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
)

// Effort is a guess, from a filter's look, at what finding its lines takes. It decides only the order of statements.
type Effort uint8

// The efforts, least first.
const (
	// Needle is for a value that few lines have, and that an index finds.
	Needle Effort = iota
	// Light filters use indexes and small columns.
	Light
	// Heavy filters read the text or the maps of most lines.
	Heavy
)

// leastID is the length from which a word with digits is more often an id than a code or a size.
const leastID = 6

// Effort is that of the selection's filter.
func (s Selection) Effort() (most Effort) {
	for _, b := range s.touched() {
		effort := b.effortOf(s.filter)
		if strings.Contains(b.condition, catalog.IsError) {
			effort = min(effort, Light)
		}
		most = max(most, effort)
	}
	return most
}

func (b branch) effortOf(node syntax.Node) Effort {
	each := func(nodes []syntax.Node) (efforts []Effort) {
		for _, part := range nodes {
			efforts = append(efforts, b.effortOf(part))
		}
		return efforts
	}
	switch node := node.(type) {
	case syntax.And:
		if efforts := each(node); !slices.Contains(efforts, Needle) {
			return slices.Max(append(efforts, Light))
		}
		return Needle
	case syntax.Or:
		return slices.Max(append(each(node), Needle))
	case syntax.Not:
		return max(Light, b.effortOf(node.Node))
	case syntax.Term:
		return b.effortOfTerm(node)
	default:
		return Light
	}
}

func (b branch) effortOfTerm(t syntax.Term) Effort {
	words, sources := wordsOf(term{Term: t}), b.sources(t.Field)
	some := func(is func(catalog.Source) bool) bool { return slices.ContainsFunc(sources, is) }
	switch {
	case t.Field.Scope == syntax.Anywhere:
		return Heavy
	case slices.ContainsFunc(words.whole, func(word string) bool { return len(word) >= leastID && hasDigit(word) }),
		len(words.whole) == 1 && t.Field.Scope == syntax.Named && some(holdsIDs):
		return Needle
	case some(func(source catalog.Source) bool { return source.Entry }),
		some(func(source catalog.Source) bool { return source.InSearchText }) && !words.enough && len(words.without(hasDigit).whole) == 0:
		return Heavy
	default:
		return Light
	}
}

func holdsIDs(source catalog.Source) bool {
	return slices.ContainsFunc(source.Indexes, func(index catalog.WordIndex) bool { return index.Kind == catalog.ColumnBloom })
}

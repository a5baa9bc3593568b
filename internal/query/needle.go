package query

import (
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
)

// leastID is the length from which a word with digits is more often an id than a code or a size.
const leastID = 6

// SeeksID reports whether the selection asks for a value that, by its look, few lines have.
func (s Selection) SeeksID() bool {
	return !slices.ContainsFunc(s.touched(), func(b branch) bool { return !b.seeksID })
}

func (b branch) namesID(node syntax.Node) bool {
	switch node := node.(type) {
	case syntax.And:
		return slices.ContainsFunc(node, b.namesID)
	case syntax.Or:
		return !slices.ContainsFunc(node, func(part syntax.Node) bool { return !b.namesID(part) })
	case syntax.Term:
		whole := wordsOf(term{Term: node}).whole
		return slices.ContainsFunc(whole, func(word string) bool { return len(word) >= leastID && hasDigit(word) }) ||
			len(whole) == 1 && node.Field.Scope == syntax.Named && slices.ContainsFunc(b.sources(node.Field), holdsIDs)
	default:
		return false
	}
}

func holdsIDs(source catalog.Source) bool {
	return slices.ContainsFunc(source.Indexes, func(index catalog.WordIndex) bool { return index.Kind == catalog.ColumnBloom })
}

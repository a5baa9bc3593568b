package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// filterCompiler writes a search as a condition on one generation.
type filterCompiler struct {
	branch
	zone *time.Location
	now  time.Time

	// negated is set anywhere under a NOT.
	negated bool
	// unindexed leaves out the indexes. The engine loses a column that shares an index's test with the WHERE.
	unindexed bool
	err       error
}

func (c *filterCompiler) node(node syntax.Node) string {
	switch node := node.(type) {
	case syntax.And:
		return and(c.nodes(node)...)
	case syntax.Or:
		return c.alternatives(node)
	case syntax.Not:
		defer func(outer bool) { c.negated = outer }(c.negated)
		c.negated = true
		return not(c.node(node.Node))
	case syntax.Term:
		return c.term(term{Term: node})
	default:
		return always
	}
}

func (c *filterCompiler) nodes(nodes []syntax.Node) []string {
	conditions := make([]string, len(nodes))
	for i, node := range nodes {
		conditions[i] = c.node(node)
	}
	return conditions
}

// term is a syntax.Term, or several that differ only in the one word that each looks for.
type term struct {
	syntax.Term
	anyWord []string
}

// alternatives joins the words that are sought in one place. A pasted list of a thousand ids
// then costs one pass over each line, not a thousand.
func (c *filterCompiler) alternatives(nodes syntax.Or) string {
	var conditions []string
	var joined []term
	for _, node := range nodes {
		t, ok := node.(syntax.Term)
		if !ok || !isOneWord(t) || t.Field.Name == record.Level {
			conditions = append(conditions, c.node(node))
			continue
		}
		word := t.Value.Parts[0]
		at := slices.IndexFunc(joined, func(other term) bool { return other.Field == t.Field && hasDigit(other.anyWord[0]) == hasDigit(word) })
		if at < 0 {
			at, joined = len(joined), append(joined, term{Term: t})
		}
		joined[at].anyWord = append(joined[at].anyWord, word)
	}
	for _, t := range joined {
		conditions = append(conditions, c.term(t))
	}
	return or(conditions...)
}

func isOneWord(t syntax.Term) bool {
	parts := t.Value.Parts
	return t.Op == syntax.Has && len(parts) == 1 && parts[0] != "" && strings.TrimLeftFunc(parts[0], syntax.IsWordRune) == ""
}

func (c *filterCompiler) term(t term) string {
	var words words
	if !c.unindexed {
		words = wordsOf(t)
	}
	var inSearchText, elsewhere []string
	for _, source := range c.sources(t.Field) {
		condition := c.test(t, source)
		if source.Map != "" {
			values := fmt.Sprintf("arrayFilter((x, k) -> %s, mapValues(%[2]s), mapKeys(%[2]s))", source.Keys, source.Map)
			condition = anyOf(catalog.Element, values, condition)
		} else if c.negated && source.Core == "" {
			condition = definite(condition)
		}
		condition = and(c.narrow(source.Indexes, words), condition)
		if source.InSearchText {
			inSearchText = append(inSearchText, condition)
		} else {
			elsewhere = append(elsewhere, condition)
		}
	}
	indexed := c.narrow(catalog.SearchIndexes(), words)
	// Asked for just a word, in the very text that it holds, the index is the exact test, and no message need be read.
	if !words.enough || t.Field.Scope != syntax.Default || len(c.table.Settings.SearchFields) > 0 || c.guard.hidesAny() {
		indexed = and(indexed, or(inSearchText...))
	}
	return or(append([]string{indexed}, elsewhere...)...)
}

// hint lets the indexes use a condition that the exact test implies, without running it on any row.
// It has no complement, so it is left out under a NOT.
func (c *filterCompiler) hint(condition string) string {
	if c.negated || c.unindexed || condition == always {
		return always
	}
	return "indexHint(" + condition + ")"
}

package query

import (
	"slices"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// filterCompiler writes a search as a condition on one generation.
type filterCompiler struct {
	table      *catalog.Table
	generation *catalog.Generation
	zone       *time.Location
	now        time.Time

	// negated is set anywhere under a NOT.
	negated bool
	err     error
}

func (c *filterCompiler) node(node syntax.Node) string {
	switch node := node.(type) {
	case syntax.And:
		return and(c.nodes(node)...)
	case syntax.Or:
		return or(c.nodes(node)...)
	case syntax.Not:
		defer func(outer bool) { c.negated = outer }(c.negated)
		c.negated = true
		return not(c.node(node.Node))
	case syntax.Term:
		return c.term(node)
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

func (c *filterCompiler) term(term syntax.Term) string {
	words := wordsOf(term)
	var inSearchText, elsewhere []string
	for _, source := range c.sources(term.Field) {
		condition := c.test(term, source)
		if source.Over != "" {
			condition = anyOf(catalog.Element, source.Over, condition)
		}
		condition = and(c.narrow(source.Indexes, words), condition)
		if source.InSearchText {
			inSearchText = append(inSearchText, condition)
		} else {
			elsewhere = append(elsewhere, condition)
		}
	}
	indexed := c.narrow(c.generation.SearchIndexes(), words)
	// For one plain word in the very text that is indexed, the index is the exact test, and no message need be read.
	if !words.plain || term.Field.Scope != syntax.Default || len(c.table.Settings.SearchFields) > 0 {
		indexed = and(indexed, or(inSearchText...))
	}
	return or(append([]string{indexed}, elsewhere...)...)
}

func (c *filterCompiler) sources(field syntax.Field) []catalog.Source {
	switch field.Scope {
	case syntax.Default:
		return c.table.SearchSources(c.generation)
	case syntax.Anywhere:
		return c.table.AllSources(c.generation)
	default:
		return typedSources(c.table, c.generation, field)
	}
}

func typedSources(table *catalog.Table, g *catalog.Generation, field syntax.Field) []catalog.Source {
	return slices.DeleteFunc(table.Sources(g, field.Name), func(source catalog.Source) bool {
		return source.Type != catalog.ArrayType && !covers(field.Type, source.Type)
	})
}

// covers reports whether a str., num. or bool. prefix takes in a type.
func covers(prefix syntax.Type, of models.ColumnType) bool {
	switch of {
	case models.IntColumn, models.FloatColumn:
		return prefix == syntax.AnyType || prefix == syntax.Num
	case models.BoolColumn:
		return prefix == syntax.AnyType || prefix == syntax.Bool
	default:
		return prefix == syntax.AnyType || prefix == syntax.Str
	}
}

// hint lets the indexes use a condition that the exact test implies, without running it on any row.
// It has no complement, so it is left out under a NOT.
func (c *filterCompiler) hint(condition string) string {
	if c.negated || condition == always {
		return always
	}
	return "indexHint(" + condition + ")"
}

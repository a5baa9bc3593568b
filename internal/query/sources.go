package query

import (
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// sources are the places in which the branch keeps those of a field's values that the caller may see.
func (b branch) sources(field syntax.Field) (shown []catalog.Source) {
	if field.Scope == derivedScope {
		return slices.Clone(b.derived[field.Name])
	}
	if sources, ok := b.lookedUp(field); ok {
		return sources
	}
	for _, source := range b.unguarded(field) {
		if source, ok := b.guard.source(source); ok {
			shown = append(shown, source)
		}
	}
	return shown
}

// core is a core column of text, empty where it is hidden.
func (b branch) core(name string) string {
	if shown := b.sources(syntax.Field{Scope: syntax.Named, Name: name}); len(shown) > 0 {
		return shown[0].SQL
	}
	return "''"
}

func (b branch) inDomains(domains []string) string {
	if len(domains) == 0 {
		return always
	}
	return b.core(record.Domain) + " IN (" + logdb.QuoteAll(domains) + ")"
}

func (b branch) unguarded(field syntax.Field) []catalog.Source {
	switch field.Scope {
	case syntax.Default:
		return b.table.SearchSources(b.generation)
	case syntax.Anywhere:
		return b.table.AllSources(b.generation)
	default:
		return slices.DeleteFunc(b.table.Sources(b.generation, field.Name), func(source catalog.Source) bool {
			return source.Type != catalog.ArrayType && !covers(field.Type, source.Type)
		})
	}
}

// maps are those that may hold anything. Even an empty one costs each part several files to open.
func (b branch) maps() []catalog.Map {
	return slices.DeleteFunc(catalog.Maps(), func(holder catalog.Map) bool { return !b.table.UsesMap(b.generation, holder.Kind) })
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

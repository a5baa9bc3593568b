package query

import (
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// sources are the places in which the branch keeps a field's values.
func (b branch) sources(field syntax.Field) []catalog.Source {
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

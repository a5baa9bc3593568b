package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// ArrayType is the Type of a Source whose text is a JSON array.
const ArrayType models.ColumnType = "array"

// Element is the SQL of a Source that has a Map.
const Element = "v"

// Source is a place where a generation keeps values of one type. A field may have several,
// but no line has a value in more than one of them.
type Source struct {
	Type models.ColumnType
	// SQL is the value, or NULL where the line has none here.
	SQL string
	// Field is set where the source is one field's. Otherwise it is the entries of Map whose key k
	// passes the test Keys, and SQL stands for each of their values.
	Field, Map, Keys string
	// Entry says that the one field is looked up in a map, which takes ten times as long as reading a column.
	Entry bool
	// Core is the name of a core column. Those are empty, not NULL, where they are missing.
	Core string
	// InSearchText says that the SearchIndexes cover the value.
	InSearchText bool
	Indexes      []WordIndex
	// Extremes, if set, equals the value wherever there is one, and an index knows its bounds.
	Extremes string
	// Among, if set, is an indexed array that holds the value wherever there is one.
	Among string
}

// Sources maps a field's name to its SQL. A field that the table has never seen has none.
func (t *Table) Sources(g *Generation, field string) []Source {
	if field == record.ID {
		return []Source{{Type: models.IntColumn, SQL: "toInt64(_id)", Field: field, Core: field}}
	}
	if field == record.Table {
		return []Source{{Type: models.LabelColumn, SQL: "materialize(" + logdb.Quote(t.Name) + ")", Field: field, Core: field}}
	}
	for _, core := range CoreColumns() {
		if core.Name == field {
			return []Source{g.coreSource(core)}
		}
	}
	var sources []Source
	for _, column := range g.Columns {
		if column.Field == field {
			sources = append(sources, g.Source(column))
		}
	}
	for _, kind := range t.Contents.kindsOf(field).all() {
		if _, promoted := g.PromotedColumn(field, kind); !promoted {
			source := Maps()[kind].source(mapEntry(Maps()[kind], field), syntax.IsDefaultSearchField(field))
			if source.Field, source.Entry = field, true; kind == record.String {
				source.Among = mappedTexts()
			}
			sources = append(sources, source)
		}
	}
	return sources
}

// SearchSources are where a term with no field looks.
func (t *Table) SearchSources(g *Generation) []Source {
	if len(t.Settings.SearchFields) > 0 {
		return t.sourcesUnder(g, t.Settings.SearchFields)
	}
	return slices.DeleteFunc(t.sourcesUnder(g, syntax.DefaultSearchFields()), func(s Source) bool {
		return !s.InSearchText && s.Type != ArrayType
	})
}

// AllSources are where *:value looks: everywhere but in the time and the id.
func (t *Table) AllSources(g *Generation) []Source {
	var sources []Source
	for _, core := range CoreColumns() {
		if core.Name != record.Timestamp {
			sources = append(sources, g.coreSource(core))
		}
	}
	for _, column := range g.Columns {
		sources = append(sources, g.Source(column))
	}
	for _, holder := range Maps() {
		if t.UsesMap(g, holder.Kind) {
			sources = append(sources, holder.values("1", false))
		}
	}
	return sources
}

// sourcesUnder covers the named fields and all that are nested under them. It takes each
// map as a whole, so the SQL stays short however many names there are.
func (t *Table) sourcesUnder(g *Generation, roots []string) []Source {
	var sources []Source
	for _, core := range CoreColumns() {
		if syntax.IsUnder(core.Name, roots) {
			sources = append(sources, g.coreSource(core))
		}
	}
	for _, column := range g.Columns {
		if syntax.IsUnder(column.Field, roots) {
			sources = append(sources, g.Source(column))
		}
	}
	for _, holder := range Maps() {
		var tests []string
		for _, root := range roots {
			if t.Contents.kindsUnder(root).has(holder.Kind) {
				tests = append(tests, fmt.Sprintf("k = %s OR startsWith(k, %s)", logdb.Quote(root), logdb.Quote(root+".")))
			}
		}
		if len(tests) > 0 && t.UsesMap(g, holder.Kind) {
			sources = append(sources, holder.values("("+strings.Join(tests, " OR ")+")", slices.Equal(roots, syntax.DefaultSearchFields())))
		}
	}
	return sources
}

func (g *Generation) coreSource(core models.Column) Source {
	return Source{
		Type: core.Type, SQL: core.Name, Field: core.Name, Core: core.Name,
		InSearchText: core.Name == record.Message, Indexes: g.ownWordIndexes(core.Name),
	}
}

// Source is the Source that reads one of the generation's columns.
func (g *Generation) Source(column Column) Source {
	source := Source{Type: column.Type, SQL: column.Name, Field: column.Field, InSearchText: column.inSearchText(), Extremes: column.extremes()}
	if index, ok := column.wordBloom(); ok {
		source.Indexes = []WordIndex{index}
	} else if !column.Promoted {
		source.Indexes = g.ownWordIndexes(column.Field)
	}
	return source
}

func (g *Generation) ownWordIndexes(field string) []WordIndex {
	var indexes []WordIndex
	for _, own := range g.Schema.Indexes {
		if index, ok := ownWordIndex(g.physicalName(field), own.Type); ok && own.Column == field {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func (m Map) source(sql string, searchField bool) Source {
	if m.Kind == record.Array {
		return Source{Type: ArrayType, SQL: sql}
	}
	return Source{Type: m.Type, SQL: sql, InSearchText: searchField && m.Kind == record.String}
}

// values covers the entries whose key k passes keyTest.
func (m Map) values(keyTest string, searchFields bool) Source {
	source := m.source(Element, searchFields)
	source.Map, source.Keys = m.Name, keyTest
	return source
}

func mappedTexts() string { return "mapValues(" + Maps()[record.String].Name + ")" }

func mapEntry(holder Map, field string) string {
	return "arrayElementOrNull(" + holder.Name + ", " + logdb.Quote(field) + ")"
}

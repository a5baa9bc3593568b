package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// inputs are the values that an aggregation takes from each line.
type inputs struct {
	branches []branch
	// lists holds each branch's SELECT list, when there are several branches.
	lists [][]string
}

// add returns SQL for a value that each branch may hold in another way.
func (in *inputs) add(value func(branch) string) string {
	if len(in.branches) == 1 {
		return value(in.branches[0])
	}
	if in.lists == nil {
		in.lists = make([][]string, len(in.branches))
	}
	name := fmt.Sprintf("i%d", len(in.lists[0]))
	for i, b := range in.branches {
		in.lists[i] = append(in.lists[i], value(b)+" AS "+name)
	}
	return name
}

func (in *inputs) from(s Selection) string {
	if len(in.branches) == 1 {
		return s.from(in.branches[0], always)
	}
	selects := make([]string, len(in.branches))
	for i, b := range in.branches {
		list := []string{record.Timestamp}
		if in.lists != nil {
			list = append(list, in.lists[i]...)
		}
		selects[i] = "SELECT " + strings.Join(list, ", ") + s.from(b, always)
	}
	return " FROM (" + strings.Join(selects, " UNION ALL ") + ")"
}

// byKind returns a column for each kind of value that the sources have.
func (in *inputs) byKind(sources func(branch) []catalog.Source, emptyCoreIsNull bool) (columns []string, kinds []record.Kind) {
	for kind := range record.Kind(record.KindCount) {
		values := func(b branch) []string { return valuesOfKind(sources(b), kind, emptyCoreIsNull) }
		if slices.ContainsFunc(in.branches, func(b branch) bool { return len(values(b)) > 0 }) {
			columns = append(columns, in.add(func(b branch) string { return coalesce(values(b), kind) }))
			kinds = append(kinds, kind)
		}
	}
	return columns, kinds
}

func valuesOfKind(sources []catalog.Source, kind record.Kind, emptyCoreIsNull bool) (values []string) {
	for _, source := range sources {
		if value := asKind(source, kind); value != "" && emptyCoreIsNull && presentIfCore(source) != always {
			values = append(values, "nullIf("+value+", '')")
		} else if value != "" {
			values = append(values, value)
		}
	}
	return values
}

// distinct counts the different values of each kind, and the different elements of arrays.
func (in *inputs) distinct(field syntax.Field, call aggregator) (counts []string) {
	columns, kinds := in.byKind(func(b branch) []catalog.Source { return b.sources(field) }, true)
	for i, column := range columns {
		if kinds[i] != record.Array {
			counts = append(counts, call("uniq", "", column))
		} else if field.Type == syntax.AnyType {
			counts = append(counts, call("uniqArray", "", elementsOf(column)))
		}
	}
	return counts
}

// number returns the field as a float, strings that hold a number included.
func (in *inputs) number(field syntax.Field) string {
	return in.add(func(b branch) string {
		var values []string
		for _, source := range b.sources(field) {
			switch source.Type {
			case models.IntColumn, models.FloatColumn:
				values = append(values, "toFloat64("+source.SQL+")")
			case models.StringColumn, models.LabelColumn:
				values = append(values, floatIn(source.SQL))
			}
		}
		return coalesce(values, record.Number)
	})
}

func coalesce(values []string, kind record.Kind) string {
	switch len(values) {
	case 0:
		return nullOf(kind)
	case 1:
		return values[0]
	}
	return "coalesce(" + strings.Join(values, ", ") + ")"
}

// same is add for a value that all branches hold alike.
func (in *inputs) same(sql string) string { return in.add(func(branch) string { return sql }) }

// textKeys groups by how values read, so 200 and "200" are one group, as they are to a search. It returns
// what to select, and the names that this gives. A text is cut where syntax.HavingText tests only its start.
func (in *inputs) textKeys(fields []syntax.Field) (selected, names []string) {
	for i, field := range fields {
		text := in.add(func(b branch) string {
			var texts []string
			for _, source := range b.groupSources(field) {
				if source.Core != "" && source.Type == models.LabelColumn {
					return source.SQL // the engine groups these without looking at their text
				}
				texts = append(texts, textOf(source))
			}
			return fmt.Sprintf("ifNull(leftUTF8(%s, %d), '')", coalesce(texts, record.String), syntax.MaxFilterBytes+1)
		})
		names = append(names, fmt.Sprint("k", i))
		selected = append(selected, text+" AS "+names[i])
	}
	return selected, names
}

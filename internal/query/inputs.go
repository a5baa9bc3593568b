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

// byKind returns a column for each kind of value that the field has.
func (in *inputs) byKind(field syntax.Field, emptyCoreIsNull bool) (columns []string, kinds []record.Kind) {
	for kind := range record.Kind(record.KindCount) {
		values := func(b branch) []string {
			return b.values(field, func(source catalog.Source) string {
				value := asKind(source, kind)
				if value != "" && emptyCoreIsNull && presentIfCore(source) != always {
					return "nullIf(" + value + ", '')"
				}
				return value
			})
		}
		if slices.ContainsFunc(in.branches, func(b branch) bool { return len(values(b)) > 0 }) {
			columns = append(columns, in.add(func(b branch) string { return coalesce(values(b), kind) }))
			kinds = append(kinds, kind)
		}
	}
	return columns, kinds
}

// number returns the field as a float, strings that hold a number included.
func (in *inputs) number(field syntax.Field) string {
	return in.add(func(b branch) string {
		return coalesce(b.values(field, func(source catalog.Source) string {
			switch source.Type {
			case models.IntColumn, models.FloatColumn:
				return "toFloat64(" + source.SQL + ")"
			case models.StringColumn, models.LabelColumn:
				return floatIn(source.SQL)
			default:
				return ""
			}
		}), record.Number)
	})
}

func (b branch) values(field syntax.Field, convert func(catalog.Source) string) []string {
	var values []string
	for _, source := range b.sources(field) {
		if value := convert(source); value != "" && (source.Type != catalog.ArrayType || field.Type == syntax.AnyType) {
			values = append(values, value)
		}
	}
	return values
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

package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// Aggregation is metrics, by fields and optionally by time. Histograms, facets and
// everything else that counts are all one of these, so they cannot disagree.
type Aggregation struct {
	Metrics []Metric
	By      []syntax.Field
	Grid    *Grid
	// Limit keeps the groups with the largest first metric. With 0 they are all kept, in no order.
	Limit int
}

// Group is one row of an Aggregation.
type Group struct {
	// By is nil where the lines lack the field.
	By []*record.Value
	// Bucket is the number in the Grid.
	Bucket int
	// Values is nil where a metric has no data.
	Values []*float64
}

// Aggregate is one statement over all generations, so that the server merges percentiles and distinct counts.
func (s Selection) Aggregate(aggregation Aggregation) Statement[Group] {
	in := &inputs{table: s.table, generations: s.generations()}
	var keys, metrics []string
	if aggregation.Grid != nil {
		keys = append(keys, aggregation.Grid.numberSQL())
	}
	kinds := make([][]record.Kind, len(aggregation.By))
	for i, field := range aggregation.By {
		var columns []string
		columns, kinds[i] = in.byKind(field, false)
		keys = append(keys, columns...)
	}
	for _, metric := range aggregation.Metrics {
		var arguments []string
		switch metric.function {
		case count:
		case uniq:
			arguments, _ = in.byKind(metric.Field, true)
		default:
			arguments = []string{in.number(metric.Field)}
		}
		metrics = append(metrics, "toNullable(toFloat64("+metric.sql(arguments)+"))")
	}

	var list, groupBy []string
	for i, output := range append(keys, metrics...) {
		list = append(list, fmt.Sprintf("%s AS o%d", output, i))
		if i < len(keys) {
			groupBy = append(groupBy, fmt.Sprintf("o%d", i))
		}
	}
	sql := "SELECT " + strings.Join(list, ", ") + in.from(s)
	if len(keys) > 0 {
		sql += " GROUP BY " + strings.Join(groupBy, ", ")
		if aggregation.Limit > 0 {
			sql += fmt.Sprintf(" ORDER BY o%d DESC, %s LIMIT %d", len(keys), strings.Join(groupBy, ", "), aggregation.Limit)
		}
	} else if len(aggregation.By) > 0 {
		sql += " HAVING count() > 0" // by fields that no line has, no lines still make no group
	}
	return Statement[Group]{sql, func(row logdb.Scanner) (Group, error) { return scanGroup(row, aggregation, kinds) }}
}

func scanGroup(row logdb.Scanner, aggregation Aggregation, kinds [][]record.Kind) (Group, error) {
	group := Group{By: make([]*record.Value, len(kinds)), Values: make([]*float64, len(aggregation.Metrics))}
	var bucket uint16
	var targets []any
	if aggregation.Grid != nil {
		targets = append(targets, &bucket)
	}
	cells := make([][]*cell, len(kinds))
	for i := range kinds {
		for _, kind := range kinds[i] {
			receiver := &cell{kind: kind}
			cells[i], targets = append(cells[i], receiver), append(targets, receiver.target())
		}
	}
	for i := range group.Values {
		targets = append(targets, &group.Values[i])
	}
	if err := row.Scan(targets...); err != nil {
		return group, err
	}
	group.Bucket = int(bucket)
	for i, field := range aggregation.By {
		for _, receiver := range cells[i] {
			if value, ok := receiver.value(); ok && (value != record.Text("") || !catalog.IsCore(field.Name)) {
				group.By[i] = &value
			}
		}
	}
	for i, value := range group.Values {
		if value != nil && (math.IsNaN(*value) || math.IsInf(*value, 0)) {
			group.Values[i] = nil
		}
	}
	return group, nil
}

// inputs are the values that an aggregation takes from each line.
type inputs struct {
	table       *catalog.Table
	generations []*catalog.Generation
	// lists holds each generation's SELECT list, when there are several generations.
	lists [][]string
}

// add returns SQL for a value that each generation may hold in another way.
func (in *inputs) add(value func(*catalog.Generation) string) string {
	if len(in.generations) == 1 {
		return value(in.generations[0])
	}
	if in.lists == nil {
		in.lists = make([][]string, len(in.generations))
	}
	name := fmt.Sprintf("i%d", len(in.lists[0]))
	for i, generation := range in.generations {
		in.lists[i] = append(in.lists[i], value(generation)+" AS "+name)
	}
	return name
}

func (in *inputs) from(s Selection) string {
	if len(in.generations) == 1 {
		return s.from(in.generations[0], always)
	}
	branches := make([]string, len(in.generations))
	for i, generation := range in.generations {
		list := []string{record.Timestamp}
		if in.lists != nil {
			list = append(list, in.lists[i]...)
		}
		branches[i] = "SELECT " + strings.Join(list, ", ") + s.from(generation, always)
	}
	return " FROM (" + strings.Join(branches, " UNION ALL ") + ")"
}

// byKind returns a column for each kind of value that the field has.
func (in *inputs) byKind(field syntax.Field, emptyCoreIsNull bool) (columns []string, kinds []record.Kind) {
	for kind := range record.Kind(record.KindCount) {
		values := func(g *catalog.Generation) []string {
			return in.values(g, field, func(source catalog.Source) string {
				value := asKind(source, kind)
				if value != "" && emptyCoreIsNull && presentIfCore(source) != always {
					return "nullIf(" + value + ", '')"
				}
				return value
			})
		}
		if slices.ContainsFunc(in.generations, func(g *catalog.Generation) bool { return len(values(g)) > 0 }) {
			columns = append(columns, in.add(func(g *catalog.Generation) string { return coalesce(values(g), kind) }))
			kinds = append(kinds, kind)
		}
	}
	return columns, kinds
}

// number returns the field as a float, strings that hold a number included.
func (in *inputs) number(field syntax.Field) string {
	return in.add(func(g *catalog.Generation) string {
		return coalesce(in.values(g, field, func(source catalog.Source) string {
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

func (in *inputs) values(g *catalog.Generation, field syntax.Field, convert func(catalog.Source) string) []string {
	var values []string
	for _, source := range typedSources(in.table, g, field) {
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

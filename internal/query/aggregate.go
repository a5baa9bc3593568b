package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// Aggregation is metrics, by fields and optionally by time. Histograms, facets and
// everything else that counts are all one of these, so they cannot disagree.
type Aggregation struct {
	Metrics []Metric
	By      []syntax.Field
	Grid    *Grid
	// Limit keeps the groups with the largest first metric. With 0 they are all kept, in no order.
	Limit int
	Rank  Rank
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

// Aggregate is one statement over all tables and generations, so that the server merges percentiles and distinct counts.
func (s Selection) Aggregate(aggregation Aggregation) Readable[Group] {
	switch {
	case s.countsMinutes(aggregation):
		return s.fromMinutes(aggregation)
	case aggregation.isHistogram():
		return s.histogram(*aggregation.Grid)
	}
	in := &inputs{branches: s.touched()}
	var keys, metrics []string
	if aggregation.Grid != nil {
		keys = append(keys, aggregation.Grid.numberSQL())
	}
	kinds := make([][]record.Kind, len(aggregation.By))
	for i, field := range aggregation.By {
		var columns []string
		columns, kinds[i] = in.byKind(func(b branch) []catalog.Source { return b.groupSources(field) }, false)
		keys = append(keys, columns...)
	}
	for _, metric := range aggregation.Metrics {
		metrics = append(metrics, metric.sql(in, directly))
	}
	return aggregation.statement(keys, metrics, in.from(s), kinds)
}

// statement groups what from gives. The keys are the bucket, and then a column for each kind of each field.
func (a Aggregation) statement(keys, metrics []string, from string, kinds [][]record.Kind) Statement[Group] {
	var list, groupBy []string
	for i, output := range slices.Concat(keys, metrics) {
		list = append(list, fmt.Sprintf("%s AS o%d", output, i))
		if i < len(keys) {
			groupBy = append(groupBy, fmt.Sprintf("o%d", i))
		}
	}
	sql := "SELECT " + strings.Join(list, ", ") + from
	if len(keys) > 0 {
		sql += " GROUP BY " + strings.Join(groupBy, ", ")
		if a.Limit > 0 {
			sql += a.limitSQL(fmt.Sprint("o", len(keys)), groupBy, kinds)
		}
	} else if len(a.By) > 0 {
		sql += " HAVING count() > 0" // by fields that no line has, no lines still make no group
	}
	return Statement[Group]{sql, func(row logdb.Scanner) (Group, error) { return scanGroup(row, a, kinds) }}
}

func (a Aggregation) onlyCounts() bool { return slices.Equal(a.Metrics, []Metric{Count()}) }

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
		group.Values[i] = finite(value)
	}
	return group, nil
}

package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// Position is a line's place in the order of a table.
type Position struct {
	Time int64
	ID   uint64
}

// Page says which of a selection's lines to read.
type Page struct {
	OldestFirst bool
	// After, if set, is the line before the first that is wanted.
	After *Position
	Limit int
}

// Rows reads whole lines in order. It sorts all that match, so callers keep the range small.
func (s Selection) Rows(page Page) Statement[record.Row] {
	direction, beyond := "DESC", "<"
	if page.OldestFirst {
		direction, beyond = "ASC", ">"
	}
	after := always
	if page.After != nil {
		after = fmt.Sprintf("(timestamp %[1]s %[2]s OR timestamp = %[2]s AND _id %[1]s %[3]d)", beyond, logdb.Time(page.After.Time), page.After.ID)
	}
	order := fmt.Sprintf(" ORDER BY timestamp %[1]s, _id %[1]s LIMIT %d", direction, page.Limit)

	generations := s.generations()
	var columns []catalog.Column
	for _, generation := range generations {
		for _, column := range generation.Columns {
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	// Even an empty map costs each part several files to open.
	maps := slices.DeleteFunc(catalog.Maps(), func(holder catalog.Map) bool {
		return !slices.ContainsFunc(generations, func(g *catalog.Generation) bool { return s.table.UsesMap(g, holder.Kind) })
	})
	branches := make([]string, len(generations))
	for i, generation := range generations {
		branches[i] = "SELECT " + rowColumns(generation, maps, columns) + s.from(generation, after) + order
	}
	sql := branches[0]
	if len(branches) > 1 {
		sql = "SELECT * FROM ((" + strings.Join(branches, ") UNION ALL (") + "))" + order
	}
	return Statement[record.Row]{sql, func(row logdb.Scanner) (record.Row, error) { return scanRow(row, maps, columns) }}
}

func rowColumns(g *catalog.Generation, maps []catalog.Map, columns []catalog.Column) string {
	list := []string{"timestamp, _id, domain, level, host, message"}
	for _, holder := range maps {
		list = append(list, holder.Name)
	}
	for i, column := range columns {
		value := nullOf(kindOf(column.Type))
		if slices.Contains(g.Columns, column) {
			if value = column.Name; kindOf(column.Type) == record.String {
				value = textOf(g.Source(column))
			}
		}
		list = append(list, fmt.Sprintf("%s AS c%d", value, i))
	}
	return strings.Join(list, ", ")
}

func scanRow(scanner logdb.Scanner, maps []catalog.Map, columns []catalog.Column) (record.Row, error) {
	var (
		row           record.Row
		at            time.Time
		texts, arrays map[string]string
		numbers       map[string]float64
		integers      map[string]int64
		booleans      map[string]bool
	)
	targets := []any{&at, &row.ID, &row.Domain, &row.Level, &row.Host, &row.Message}
	for _, holder := range maps {
		targets = append(targets, [...]any{
			record.String: &texts, record.Number: &numbers, record.BigInt: &integers, record.Bool: &booleans, record.Array: &arrays,
		}[holder.Kind])
	}
	cells := make([]cell, len(columns))
	for i, column := range columns {
		cells[i].kind = kindOf(column.Type)
		targets = append(targets, cells[i].target())
	}
	if err := scanner.Scan(targets...); err != nil {
		return row, err
	}
	row.Time = at.UnixNano()
	for i, column := range columns {
		if value, ok := cells[i].value(); ok {
			row.Fields = append(row.Fields, record.Field{Name: column.Field, Value: value})
		}
	}
	row.Fields = appendEntries(row.Fields, texts, record.Text)
	row.Fields = appendEntries(row.Fields, integers, record.Integer)
	row.Fields = appendEntries(row.Fields, numbers, func(n float64) record.Value { return record.Value{Kind: record.Number, Number: n} })
	row.Fields = appendEntries(row.Fields, booleans, func(b bool) record.Value { return record.Value{Kind: record.Bool, Bool: b} })
	row.Fields = appendEntries(row.Fields, arrays, func(text string) record.Value { return record.Value{Kind: record.Array, Text: text} })
	slices.SortFunc(row.Fields, func(a, b record.Field) int { return strings.Compare(a.Name, b.Name) })
	// A line from before a promotion has the value in both the map and the column.
	row.Fields = slices.CompactFunc(row.Fields, func(a, b record.Field) bool { return a.Name == b.Name })
	return row, nil
}

func appendEntries[V any](fields []record.Field, entries map[string]V, value func(V) record.Value) []record.Field {
	for name, entry := range entries {
		fields = append(fields, record.Field{Name: name, Value: value(entry)})
	}
	return fields
}

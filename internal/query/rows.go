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

// Position is a line's place among those of all tables.
type Position struct {
	Time    int64
	ID      uint64
	TableID int64
}

// Line is a row, and the table that it came from.
type Line struct {
	record.Row
	TableID int64
}

// Position is the line's.
func (l Line) Position() Position { return Position{l.Time, l.ID, l.TableID} }

// Page says which of a selection's lines to read.
type Page struct {
	OldestFirst bool
	// ByArrival orders by _id alone. It does not go with After.
	ByArrival bool
	// After, if set, is the line before the first that is wanted.
	After *Position
	Limit int
	// OnlyCore leaves out the custom fields.
	OnlyCore bool
}

// Rows reads whole lines in order. It sorts all that match, so callers keep the range small.
func (s Selection) Rows(page Page) Statement[Line] {
	touched := s.touched()
	var shape rowShape
	if !page.OnlyCore {
		shape = newRowShape(touched)
	}
	selects := make([]string, len(touched))
	for i, b := range touched {
		selects[i] = "SELECT " + shape.list(b) + s.from(b, page.after(b)) + page.order()
	}
	sql := selects[0]
	if len(selects) > 1 {
		sql = "SELECT * FROM ((" + strings.Join(selects, ") UNION ALL (") + "))" + page.order("table_id")
	}
	return Statement[Line]{sql, shape.scan}
}

func (p Page) order(last ...string) string {
	keys, direction := append([]string{record.Timestamp, record.ID}, last...), " DESC"
	if p.ByArrival {
		keys = keys[1:]
	}
	if p.OldestFirst {
		direction = " ASC"
	}
	return fmt.Sprintf(" ORDER BY %s%s LIMIT %d", strings.Join(keys, direction+", "), direction, p.Limit)
}

func (p Page) after(b branch) string {
	if p.After == nil {
		return always
	}
	beyond, laterTable := "<", b.table.ID < p.After.TableID
	if p.OldestFirst {
		beyond, laterTable = ">", b.table.ID > p.After.TableID
	}
	idBeyond := beyond
	if laterTable { // an _id is unique only in its table
		idBeyond += "="
	}
	return fmt.Sprintf("(timestamp %s %s OR timestamp = %[2]s AND _id %s %d)", beyond, logdb.Time(p.After.Time), idBeyond, p.After.ID)
}

// rowShape is the columns of a result that several branches fill.
type rowShape struct {
	maps    []catalog.Map
	columns []catalog.Column
}

func newRowShape(branches []branch) (shape rowShape) {
	for _, b := range branches {
		shape.maps, shape.columns = appendNew(shape.maps, b.maps()), appendNew(shape.columns, b.generation.Columns)
	}
	return shape
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (shape rowShape) list(b branch) string {
	list := []string{fmt.Sprintf("toInt64(%d) AS table_id, timestamp, _id, domain, level, host, message", b.table.ID)}
	for _, holder := range shape.maps {
		list = append(list, holder.Name)
	}
	for i, column := range shape.columns {
		value := nullOf(kindOf(column.Type))
		if slices.Contains(b.generation.Columns, column) {
			if value = column.Name; kindOf(column.Type) == record.String {
				value = textOf(b.generation.Source(column))
			}
		}
		list = append(list, fmt.Sprintf("%s AS c%d", value, i))
	}
	return strings.Join(list, ", ")
}

func (shape rowShape) scan(scanner logdb.Scanner) (Line, error) {
	maps, columns := shape.maps, shape.columns
	var (
		row           Line
		at            time.Time
		texts, arrays map[string]string
		numbers       map[string]float64
		integers      map[string]int64
		booleans      map[string]bool
	)
	targets := []any{&row.TableID, &at, &row.ID, &row.Domain, &row.Level, &row.Host, &row.Message}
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

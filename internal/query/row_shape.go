package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// coreWidth counts the columns with which every list starts.
const coreWidth = 7

// rowShape is the columns of a result that several branches fill.
type rowShape struct {
	maps    []catalog.Map
	columns []catalog.Column
}

func newRowShape(branches []branch) (shape rowShape) {
	for _, b := range branches {
		shape.maps, shape.columns = appendNew(shape.maps, b.maps()), appendNew(shape.columns, b.generation.Columns)
	}
	slices.SortStableFunc(shape.columns, func(a, b catalog.Column) int { return strings.Compare(a.Field, b.Field) })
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
	list := []string{fmt.Sprintf("toInt64(%d) AS table_id, timestamp, _id", b.table.ID)}
	add := func(value string) { list = append(list, fmt.Sprintf("%s AS c%d", value, len(list))) }
	for _, name := range []string{record.Domain, record.Level, record.Host, record.Message} {
		add(b.core(name))
	}
	for _, holder := range shape.maps {
		add(b.guard.entries(holder))
	}
	for _, column := range shape.columns {
		switch source, shown := b.guard.source(b.generation.Source(column)); {
		case !shown || !slices.Contains(b.generation.Columns, column):
			add(nullOf(kindOf(column.Type)))
		case kindOf(column.Type) == record.String:
			add(textOf(source))
		default:
			add(source.SQL)
		}
	}
	return strings.Join(list, ", ")
}

func (shape rowShape) width() int { return coreWidth + len(shape.maps) + len(shape.columns) }

// appendLines gives each line its fields in the order of their names.
func (shape rowShape) appendLines(lines []Line, block []logdb.ResultColumn) []Line {
	maps, columns := block[coreWidth:][:len(shape.maps)], block[coreWidth+len(shape.maps):]
	values := 0
	for i := coreWidth; i < len(block); i++ {
		values += block[i].Values()
	}
	// The lines of a block share one allocation.
	free := make([]record.Field, 0, values)
	lines = slices.Grow(lines, block[0].Rows())
	for row := range block[0].Rows() {
		fields := free
		for i := range columns {
			if columns[i].Has(row) {
				fields = append(fields, record.Field{Name: shape.columns[i].Field, Value: columns[i].Value(row)})
			}
		}
		inColumns := len(fields)
		for i, holder := range shape.maps {
			start := len(fields)
			if fields = maps[i].AppendEntries(fields, row); holder.Kind == record.Array {
				for entry := start; entry < len(fields); entry++ {
					fields[entry].Kind = record.Array
				}
			}
		}
		if free = fields[len(fields):]; len(fields) > inColumns {
			slices.SortFunc(fields, func(a, b record.Field) int { return strings.Compare(a.Name, b.Name) })
			// A line from before a promotion has the value in both the map and the column.
			fields = slices.CompactFunc(fields, func(a, b record.Field) bool { return a.Name == b.Name })
		}
		lines = append(lines, Line{TableID: block[0].Int(row), Row: record.Row{ID: uint64(block[2].Int(row)), Record: record.Record{
			Time: block[1].Int(row), Domain: block[3].Text(row), Level: block[4].Text(row), Host: block[5].Text(row), Message: block[6].Text(row),
			Fields: slices.Clip(fields),
		}}})
	}
	return lines
}

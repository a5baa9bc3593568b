package logdb

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"

	"github.com/logbay/logbay/internal/record"
)

// ReadColumns is Read for whole log lines, which clickhouse-go would hand over a value at a time, at five times
// the cost. It calls each for every block of a result with so many columns, which last until each returns.
func (db *DB) ReadColumns(ctx context.Context, query string, settings Settings, width int, each func([]ResultColumn)) (rowsRead uint64, err error) {
	columns, results := make([]ResultColumn, width), make(proto.Results, width)
	for i := range columns {
		results[i].Data = &columns[i]
	}
	q := ch.Query{
		Body: query, Result: results, Settings: []ch.Setting{ch.SettingInt("low_cardinality_allow_in_native_format", 0)},
		OnResult: func(context.Context, proto.Block) error {
			each(columns)
			return nil
		},
		OnProgress: func(_ context.Context, progress proto.Progress) error {
			rowsRead += progress.Rows
			return nil
		},
	}
	for name, value := range settings {
		q.Settings = append(q.Settings, ch.Setting{Key: name, Value: fmt.Sprint(value), Important: true})
	}
	err = do(ctx, db.lines, q)
	return rowsRead, err
}

// ResultColumn is a block of one column: of strings, 64-bit numbers, times or booleans, which may be nullable or in maps.
type ResultColumn struct {
	name proto.ColumnType
	kind record.Kind
	rows int

	nullable, isMap bool
	nulls           []uint8
	ends            []uint64
	keys, texts     textBlock
	floats          []float64
	integers        []int64
	bools           []bool
}

// textBlock makes one string of a block, so that each value costs no allocation.
type textBlock struct {
	buffer []byte
	places []proto.Position
	all    string
}

func (t *textBlock) decode(r *proto.Reader, rows int) error {
	column := proto.ColStr{Buf: t.buffer[:0], Pos: t.places}
	err := column.DecodeColumn(r, rows)
	t.buffer, t.places, t.all = column.Buf, column.Pos, string(column.Buf)
	return err
}

func (t *textBlock) at(row int) string { return t.all[t.places[row].Start:t.places[row].End] }

// Infer takes on the type that the server sends.
func (c *ResultColumn) Infer(name proto.ColumnType) error {
	c.name, c.nullable, c.isMap = name, name.Base() == proto.ColumnTypeNullable, name.Base() == proto.ColumnTypeMap
	if c.nullable || c.isMap {
		name = proto.ColumnType(strings.TrimPrefix(string(name.Elem()), "String, "))
	}
	switch name.Base() {
	case proto.ColumnTypeString:
		c.kind = record.String
	case proto.ColumnTypeFloat64:
		c.kind = record.Number
	case proto.ColumnTypeInt64, proto.ColumnTypeUInt64, proto.ColumnTypeDateTime64:
		c.kind = record.BigInt
	case proto.ColumnTypeBool:
		c.kind = record.Bool
	default:
		return fmt.Errorf("no log line has a column of type %s", c.name)
	}
	return nil
}

// Type is ClickHouse's name for the column's.
func (c *ResultColumn) Type() proto.ColumnType { return c.name }

// Rows is the length of the block.
func (c *ResultColumn) Rows() int { return c.rows }

// Reset makes room for the next block.
func (c *ResultColumn) Reset() {
	c.keys.places, c.texts.places = c.keys.places[:0], c.texts.places[:0]
	c.rows, c.nulls, c.ends, c.floats, c.integers, c.bools = 0, c.nulls[:0], c.ends[:0], c.floats[:0], c.integers[:0], c.bools[:0]
}

// DecodeColumn reads a block.
func (c *ResultColumn) DecodeColumn(r *proto.Reader, rows int) (err error) {
	c.rows = rows
	if c.nullable {
		err = (*proto.ColUInt8)(&c.nulls).DecodeColumn(r, rows)
	} else if c.isMap {
		if err = (*proto.ColUInt64)(&c.ends).DecodeColumn(r, rows); err == nil {
			rows = int(c.ends[rows-1])
			err = c.keys.decode(r, rows)
		}
	}
	switch {
	case err != nil:
		return err
	case c.kind == record.String:
		return c.texts.decode(r, rows)
	case c.kind == record.Number:
		return (*proto.ColFloat64)(&c.floats).DecodeColumn(r, rows)
	case c.kind == record.BigInt:
		return (*proto.ColInt64)(&c.integers).DecodeColumn(r, rows)
	default:
		return (*proto.ColBool)(&c.bools).DecodeColumn(r, rows)
	}
}

// Has reports whether a row is not NULL.
func (c *ResultColumn) Has(row int) bool { return !c.nullable || c.nulls[row] == 0 }

// Int is a row of integers or times.
func (c *ResultColumn) Int(row int) int64 { return c.integers[row] }

// Text is a row of strings.
func (c *ResultColumn) Text(row int) string { return c.texts.at(row) }

// Value is a row that is not NULL.
func (c *ResultColumn) Value(row int) record.Value {
	switch c.kind {
	case record.String:
		return record.Text(c.Text(row))
	case record.Number:
		return record.Value{Kind: record.Number, Number: c.floats[row]}
	case record.BigInt:
		return record.Integer(c.Int(row))
	default:
		return record.Value{Kind: record.Bool, Bool: c.bools[row]}
	}
}

// Values is the number of values in the block: of map entries, or of rows that are not NULL.
func (c *ResultColumn) Values() int {
	if c.isMap {
		return len(c.keys.places)
	}
	return c.rows - bytes.Count(c.nulls, []byte{1})
}

// AppendEntries appends a row of maps.
func (c *ResultColumn) AppendEntries(fields []record.Field, row int) []record.Field {
	start := 0
	if row > 0 {
		start = int(c.ends[row-1])
	}
	for entry := start; entry < int(c.ends[row]); entry++ {
		fields = append(fields, record.Field{Name: c.keys.at(entry), Value: c.Value(entry)})
	}
	return fields
}

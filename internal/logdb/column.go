package logdb

import (
	"net/netip"

	"github.com/ClickHouse/ch-go/proto"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// IDColumn is the type of _id.
const IDColumn models.ColumnType = "id"

// Type is ClickHouse's name for a column type.
func Type(of models.ColumnType, nullable bool) string {
	name := map[models.ColumnType]string{
		models.StringColumn: "String", models.LabelColumn: "String", models.IntColumn: "Int64", models.FloatColumn: "Float64",
		models.BoolColumn: "Bool", models.TimeColumn: "DateTime64(9, 'UTC')", models.IPColumn: "IPv6", IDColumn: "UInt64",
	}[of]
	if nullable {
		name = "Nullable(" + name + ")"
	}
	if of == models.LabelColumn {
		name = "LowCardinality(" + name + ")"
	}
	return name
}

// MapType is ClickHouse's name for a map from field names to values of one type.
func MapType(of models.ColumnType) string {
	return "Map(" + Type(models.LabelColumn, false) + ", " + Type(of, false) + ")"
}

// Column collects the values of one column for an insert.
type Column struct {
	name     string
	of       models.ColumnType
	nullable bool
	rows     int

	nulls  []uint8
	texts  packedTexts
	ints   []int64
	floats []float64
	bools  []bool
	ips    []proto.IPv6
	// keys are the rows' places in labels.
	keys   []uint32
	labels []string
	keyOf  map[string]uint32
	// A label often repeats the one before.
	lastLabel string
	lastKey   uint32
}

// reset empties the column for another insert, and keeps its memory.
func (c *Column) reset(name string, of models.ColumnType, nullable bool) {
	clear(c.labels)
	clear(c.keyOf)
	*c = Column{
		name: name, of: of, nullable: nullable, keyOf: c.keyOf, labels: c.labels[:0], texts: packedTexts{bytes: c.texts.bytes[:0]},
		nulls: c.nulls[:0], ints: c.ints[:0], floats: c.floats[:0], bools: c.bools[:0], ips: c.ips[:0], keys: c.keys[:0],
	}
	if of == models.LabelColumn {
		c.labels = append(c.labels, "") // key 0 stands for NULL
	}
}

// Set gives a row its value. Rows must come in order, and those that are skipped are NULL.
// A time is in Int, as nanoseconds, and an address in Text. The text must not change before the insert.
func (c *Column) Set(row int, value *record.Value) {
	if c.rows < row {
		c.padTo(row)
	}
	c.rows++
	if c.nullable && c.of != models.LabelColumn {
		c.nulls = append(c.nulls, 0)
	}
	switch c.of {
	case models.StringColumn:
		c.texts.Append(value.Text)
	case models.LabelColumn:
		c.keys = append(c.keys, c.key(value.Text))
	case models.FloatColumn:
		c.floats = append(c.floats, value.Number)
	case models.IntColumn, models.TimeColumn, IDColumn:
		c.ints = append(c.ints, value.Int)
	case models.BoolColumn:
		c.bools = append(c.bools, value.Bool)
	case models.IPColumn:
		address, _ := netip.ParseAddr(value.Text)
		c.ips = append(c.ips, address.As16())
	}
}

func (c *Column) key(label string) uint32 {
	if c.lastKey == 0 || label != c.lastLabel {
		if c.lastLabel, c.lastKey = label, c.keyOf[label]; c.lastKey == 0 {
			c.lastKey = uint32(len(c.labels))
			c.keyOf[label] = c.lastKey
			c.labels = append(c.labels, label)
		}
	}
	return c.lastKey
}

// padTo is quick for a run of rows, as most columns of wide lines are mostly NULL.
func (c *Column) padTo(rows int) {
	missing := rows - c.rows
	if missing <= 0 {
		return
	}
	c.rows = rows
	if c.of == models.LabelColumn {
		c.keys = withZeros(c.keys, missing)
		return
	}
	c.nulls = withZeros(c.nulls, missing)
	for row := rows - missing; row < rows; row++ {
		c.nulls[row] = 1
	}
	switch c.of {
	case models.StringColumn:
		c.texts.bytes, c.texts.rows = withZeros(c.texts.bytes, missing), rows
	case models.FloatColumn:
		c.floats = withZeros(c.floats, missing)
	case models.IntColumn, models.TimeColumn, IDColumn:
		c.ints = withZeros(c.ints, missing)
	case models.BoolColumn:
		c.bools = withZeros(c.bools, missing)
	case models.IPColumn:
		c.ips = withZeros(c.ips, missing)
	}
}

func withZeros[S ~[]E, E any](values S, count int) S { return append(values, make(S, count)...) }

func (c *Column) streams() []proto.ColInput {
	var values proto.ColInput
	switch c.of {
	case models.LabelColumn:
		var labels proto.ColStr
		labels.AppendArr(c.labels)
		return []proto.ColInput{&proto.ColLowCardinalityRaw{Index: &labels, Key: proto.KeyUInt32, Keys32: c.keys}}
	case models.StringColumn:
		values = &c.texts
	case models.FloatColumn:
		values = proto.ColFloat64(c.floats)
	case models.IntColumn, models.TimeColumn, IDColumn:
		values = proto.ColInt64(c.ints)
	case models.BoolColumn:
		values = proto.ColBool(c.bools)
	case models.IPColumn:
		values = proto.ColIPv6(c.ips)
	}
	if c.nullable {
		return []proto.ColInput{proto.ColUInt8(c.nulls), values}
	}
	return []proto.ColInput{values}
}

func (c *Column) finish(rows int) proto.InputColumn {
	c.padTo(rows)
	return proto.InputColumn{Name: c.name, Data: wireColumn{Type(c.of, c.nullable), rows, c.streams()}}
}

// MapColumn collects the entries of one map column for an insert.
type MapColumn struct {
	ends         []uint64
	keys, values *Column
}

// Add puts an entry in a row's map. Rows must come in order.
func (m *MapColumn) Add(row int, key string, value *record.Value) {
	m.endRows(row)
	m.keys.Set(m.keys.rows, &record.Value{Text: key})
	m.values.Set(m.values.rows, value)
}

func (m *MapColumn) endRows(rows int) {
	for len(m.ends) < rows {
		m.ends = append(m.ends, uint64(m.keys.rows))
	}
}

func (m *MapColumn) finish(rows int) proto.InputColumn {
	m.endRows(rows)
	streams := append(append([]proto.ColInput{proto.ColUInt64(m.ends)}, m.keys.streams()...), m.values.streams()...)
	return proto.InputColumn{Name: m.values.name, Data: wireColumn{MapType(m.values.of), rows, streams}}
}

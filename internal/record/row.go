package record

import (
	"strconv"
	"time"
)

// Row is a stored line.
type Row struct {
	// ID is unique in its table, and is also the arrival time in nanoseconds.
	ID uint64
	// Table is set where several tables are read as one.
	Table string
	Record
}

// When is the line's timestamp.
func (r Row) When() time.Time { return time.Unix(0, r.Time).UTC() }

// Value returns a core column or a custom field, if the line has it.
func (r Row) Value(name string) (Value, bool) {
	for _, field := range r.core() {
		if field.Name == name {
			return field.Value, field.Text != ""
		}
	}
	for _, field := range r.Fields {
		if field.Name == name {
			return field.Value, true
		}
	}
	return Value{}, false
}

func (r Row) core() [7]Field {
	// The id is text because JavaScript cannot hold it as a number.
	return [...]Field{
		{ID, Text(strconv.FormatUint(r.ID, 10))}, {Table, Text(r.Table)}, {Timestamp, Text(r.When().Format(time.RFC3339Nano))},
		{Domain, Text(r.Domain)}, {Level, Text(r.Level)}, {Host, Text(r.Host)}, {Message, Text(r.Message)},
	}
}

// MarshalJSON writes the row flat: the core columns, then the custom fields.
func (r Row) MarshalJSON() ([]byte, error) {
	return r.AppendJSON(make([]byte, 0, 512+len(r.Message))), nil
}

// AppendJSON appends what MarshalJSON gives. A row with no ID, as an export has them, goes without one.
func (r Row) AppendJSON(out []byte) []byte {
	separator := byte('{')
	add := func(field Field) {
		out = field.AppendJSON(append(Text(field.Name).AppendJSON(append(out, separator)), ':'))
		separator = ','
	}
	for _, field := range r.core() {
		if (field.Name != ID || r.ID != 0) && (field.Name != Table || r.Table != "") {
			add(field)
		}
	}
	for _, field := range r.Fields {
		add(field)
	}
	return append(out, '}')
}

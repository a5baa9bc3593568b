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
	out = append(out, '{')
	if r.ID != 0 { // as text, because JavaScript cannot hold it as a number
		out = append(strconv.AppendUint(append(out, `"_id":"`...), r.ID, 10), `",`...)
	}
	out = append(r.When().AppendFormat(append(out, `"timestamp":"`...), time.RFC3339Nano), '"')
	if r.Table != "" {
		out = appendText(append(out, `,"_table":`...), r.Table)
	}
	out = appendText(append(out, `,"domain":`...), r.Domain)
	out = appendText(append(out, `,"level":`...), r.Level)
	out = appendText(append(out, `,"host":`...), r.Host)
	out = appendText(append(out, `,"message":`...), r.Message)
	for i := range r.Fields {
		out = r.Fields[i].AppendJSON(append(appendText(append(out, ','), r.Fields[i].Name), ':'))
	}
	return append(out, '}')
}

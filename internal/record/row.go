package record

import (
	"encoding/json"
	"strconv"
	"time"
)

// Row is a stored line.
type Row struct {
	// ID is unique in its table, and is also the arrival time in nanoseconds.
	ID uint64
	Record
}

// When is the line's timestamp.
func (r Row) When() time.Time { return time.Unix(0, r.Time).UTC() }

// MarshalJSON writes the row flat: the core columns, then the custom fields.
func (r Row) MarshalJSON() ([]byte, error) {
	// The id is text because JavaScript cannot hold it as a number.
	core := []Field{
		{ID, Text(strconv.FormatUint(r.ID, 10))}, {Timestamp, Text(r.When().Format(time.RFC3339Nano))},
		{Domain, Text(r.Domain)}, {Level, Text(r.Level)}, {Host, Text(r.Host)}, {Message, Text(r.Message)},
	}
	out, separator := make([]byte, 0, 512+len(r.Message)), byte('{')
	for _, field := range append(core, r.Fields...) {
		name, err := json.Marshal(field.Name)
		if err != nil {
			return nil, err
		}
		value, err := field.MarshalJSON()
		if err != nil {
			return nil, err
		}
		out = append(append(append(append(out, separator), name...), ':'), value...)
		separator = ','
	}
	return append(out, '}'), nil
}

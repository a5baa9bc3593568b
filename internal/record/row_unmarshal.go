package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// UnmarshalJSON reads what MarshalJSON wrote, keeping the order of the fields.
func (r *Row) UnmarshalJSON(data []byte) error {
	*r = Row{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return fmt.Errorf("a row is not a JSON object: %.40q", data)
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		field := Field{Name: fmt.Sprint(key)}
		if err := decoder.Decode(&field.Value); err != nil {
			return err
		}
		if err := r.set(field); err != nil {
			return err
		}
	}
	return nil
}

func (r *Row) set(field Field) (err error) {
	switch field.Name {
	case ID:
		r.ID, err = strconv.ParseUint(field.Text, 10, 64)
	case Timestamp:
		var at time.Time
		at, err = time.Parse(time.RFC3339Nano, field.Text)
		r.Time = at.UnixNano()
	case Domain:
		r.Domain = field.Text
	case Level:
		r.Level = field.Text
	case Host:
		r.Host = field.Text
	case Message:
		r.Message = field.Text
	default:
		r.Fields = append(r.Fields, field)
	}
	return err
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (v *Value) UnmarshalJSON(data []byte) error {
	if number, ok := ParseNumber(string(data)); ok {
		*v = number
		return nil
	}
	switch data[0] {
	case '"':
		*v = Value{Kind: String}
		return json.Unmarshal(data, &v.Text)
	case '[', '{':
		*v = Value{Kind: Array, Text: string(data)}
	case 't', 'f':
		*v = Value{Kind: Bool, Bool: data[0] == 't'}
	default: // a large float that was printed without an exponent
		*v = Value{Kind: Number}
		return json.Unmarshal(data, &v.Number)
	}
	return nil
}

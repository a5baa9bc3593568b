package record

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/go-faster/jx"
)

// UnmarshalJSON reads what MarshalJSON wrote, keeping the order of the fields.
func (r *Row) UnmarshalJSON(data []byte) error {
	*r = Row{}
	return jx.DecodeBytes(data).Obj(func(decoder *jx.Decoder, name string) error {
		raw, err := decoder.Raw()
		if err != nil {
			return err
		}
		field := Field{Name: name}
		if err := field.UnmarshalJSON(bytes.TrimSpace(raw)); err != nil {
			return err
		}
		return r.set(field)
	})
}

func (r *Row) set(field Field) (err error) {
	switch field.Name {
	case ID:
		r.ID, err = strconv.ParseUint(field.Text, 10, 64)
	case Table:
		r.Table = field.Text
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
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	if number, ok := ParseNumber(string(data)); ok {
		*v = number
		return nil
	}
	switch data[0] {
	case '"':
		*v = Value{Kind: String}
		v.Text, err = jx.DecodeBytes(data).Str()
	case '[', '{':
		*v = Value{Kind: Array, Text: string(data)}
	case 't', 'f':
		*v = Value{Kind: Bool, Bool: data[0] == 't'}
	default:
		err = fmt.Errorf("%.40q is not a field's value", data)
	}
	return err
}

package lookups

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const (
	// maxUpdates bounds one request, which may hold several versions of a row.
	maxUpdates = 5 * MaxRows
	maxNesting = 8
)

// readUpdates reads CSV, JSON Lines or a JSON array, whichever the body is.
func readUpdates(table models.Lookup, body io.Reader) (updates []update, err error) {
	text, err := decode.ReadText(body, MaxBody)
	if err != nil {
		return nil, err
	}
	add := func(place string, number int, cells []cell) error {
		u, err := newUpdate(table, cells)
		if err != nil {
			return fault.New(fault.Invalid, "%s %d: %v. No row was changed.", place, number, err)
		}
		if updates = append(updates, u); len(updates) > maxUpdates {
			return fault.New(fault.TooLarge, "The file has over %d rows. A lookup table holds up to %d.", maxUpdates, MaxRows)
		}
		return nil
	}
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		err = fault.New(fault.Invalid, "There are no rows to read. Send CSV with a header, JSON Lines, or a JSON array of objects.")
	case start[0] == '{' || start[0] == '[':
		err = readJSON(text, add)
	default:
		err = decode.ReadGrid(bytes.NewReader(text), table.KeyColumn, func(line int, names, texts []string) error {
			cells := make([]cell, len(texts))
			for i, text := range texts {
				if cells[i].text = text; i < len(names) {
					cells[i].column = names[i]
				}
			}
			return add("Line", line, cells)
		})
	}
	return updates, err
}

func readJSON(text []byte, add func(place string, number int, cells []cell) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for number := 0; ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fault.New(fault.Invalid, "Row %d is not valid JSON (%v). No row was changed.", number+1, err)
		}
		for _, object := range gjson.ParseBytes(value).Array() {
			if number++; !object.IsObject() {
				return fault.New(fault.Invalid, "Row %d is not a JSON object. No row was changed.", number)
			}
			if err := add("Row", number, cellsOf(object, "", nil)); err != nil {
				return err
			}
		}
	}
}

// cellsOf flattens an object with dots. A number reads as it does in a log line, so that 42.0 finds 42.
func cellsOf(object gjson.Result, prefix string, cells []cell) []cell {
	object.ForEach(func(name, value gjson.Result) bool {
		text := value.String()
		if value.IsObject() && strings.Count(prefix, ".") < maxNesting {
			cells = cellsOf(value, prefix+name.Str+".", cells)
			return true
		} else if number, ok := record.ParseNumber(value.Raw); ok {
			text = number.String()
		}
		cells = append(cells, cell{prefix + name.Str, text})
		return true
	})
	return cells
}

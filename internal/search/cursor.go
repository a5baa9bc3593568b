package search

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
)

// cursor carries its range, so that the pages of a relative one add up to the first page's total.
type cursor struct {
	After       query.Position
	OldestFirst bool
	Range       catalog.Range
}

func formatCursor(last query.Position, oldestFirst bool, r catalog.Range) string {
	packed, _ := binary.Append(nil, binary.BigEndian, cursor{last, oldestFirst, r}) // a fixed size cannot fail
	return base64.RawURLEncoding.EncodeToString(packed)
}

func parseCursor(text string) (after *query.Position, oldestFirst bool, r catalog.Range, err error) {
	var c cursor
	packed, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		_, err = binary.Decode(packed, binary.BigEndian, &c)
	}
	if err != nil || c.Range.From < 0 || c.After.Time < c.Range.From || c.After.Time >= c.Range.To {
		return nil, false, r, fault.InField("cursor", "That cursor is not one that Logbay gave out. Pass next_cursor as it came, or start again without one.")
	}
	return &c.After, c.OldestFirst, c.Range, nil
}

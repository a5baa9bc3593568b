package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/fault"
)

// tailPlace holds, by table id, the _id from which a tail has yet to read. Each table counts its own.
type tailPlace map[int64]int64

func (p tailPlace) String() string {
	parts := make([]string, 0, len(p))
	for _, table := range slices.Sorted(maps.Keys(p)) {
		parts = append(parts, fmt.Sprintf("%d-%d", table, p[table]))
	}
	return strings.Join(parts, ".")
}

func parseTailPlace(text string) (tailPlace, error) {
	place := tailPlace{}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' }) {
		var table, next int64
		if _, err := fmt.Sscanf(part, "%d-%d", &table, &next); err == nil && next >= 0 && len(place) < maxTailTables {
			place[table] = next
		}
	}
	if place.String() != text {
		return nil, fault.InField("resume", "That is not a place that a tail gave out. Pass the id of the last event as it came, or start again without one.")
	}
	return place, nil
}

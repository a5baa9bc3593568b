package query

import (
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
)

// Identity is the same for selections that ask the same of each line, whatever their ranges.
// It leaves out what the server injects: retention, arrival and lateness.
func (s Selection) Identity() string {
	var identity strings.Builder
	for _, b := range s.branches {
		fmt.Fprintf(&identity, "%q%q%q", b.generation.Name, b.guard.visible(), b.condition)
	}
	return identity.String() + s.also
}

// During narrows the selection to some parts of its range, which are in order.
func (s Selection) During(parts ...catalog.Range) Selection {
	var whole catalog.Range
	var tests []string
	for _, part := range joined(parts) {
		whole, tests = whole.With(part), append(tests, during(part))
	}
	if len(tests) > 1 {
		s = s.narrowed(or(tests...))
	}
	return s.Within(whole)
}

// joined leaves out the empty ranges, and makes one of those that touch.
func joined(parts []catalog.Range) (runs []catalog.Range) {
	for _, part := range parts {
		if last := len(runs) - 1; last >= 0 && runs[last].To == part.From {
			runs[last] = runs[last].With(part)
		} else if !part.Empty() {
			runs = append(runs, part)
		}
	}
	return runs
}

func during(r catalog.Range) string {
	return fmt.Sprintf("timestamp >= %s AND timestamp < %s", logdb.Time(r.From), logdb.Time(r.To))
}

// Bucket is the time of one of the grid's buckets.
func (g Grid) Bucket(number int) catalog.Range {
	return catalog.Range{From: g.Edges[number].UnixNano(), To: g.Edges[number+1].UnixNano()}
}

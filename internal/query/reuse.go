package query

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
)

const fewParts = 8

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
	var tests, starts, edges []string
	for _, part := range joined(parts) {
		start := strconv.FormatInt(part.From, 10)
		whole, tests = whole.With(part), append(tests, during(part))
		starts, edges = append(starts, start), append(edges, start, strconv.FormatInt(part.To, 10))
	}
	switch {
	case len(tests) > fewParts: // only the index needs each test; a line is placed by one binary search
		s = s.narrowed(and("indexHint("+or(tests...)+")",
			fmt.Sprintf("roundDown(%s, CAST('[%s]', 'Array(Int64)')) IN (%s)", eventNanos, strings.Join(edges, ","), strings.Join(starts, ","))))
	case len(tests) > 1:
		s = s.narrowed(or(tests...))
	}
	return s.Within(whole)
}

// CountsMinutes reports whether an aggregation comes from stored counts, which is quicker than any sample of the lines.
func (s Selection) CountsMinutes(aggregation Aggregation) bool { return s.countsMinutes(aggregation) }

// AggregateDuring is Aggregate for some parts of the range, which are in order and share no bucket of its Grid.
func (s Selection) AggregateDuring(aggregation Aggregation, parts ...catalog.Range) (statements []Readable[Group]) {
	runs := joined(parts)
	if len(runs) > fewParts || !s.countsMinutes(aggregation) {
		return []Readable[Group]{s.During(runs...).Aggregate(aggregation)}
	}
	for _, run := range runs { // the stored counts serve only a single range
		statements = append(statements, s.Within(run).fromMinutes(aggregation))
	}
	return statements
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

// Estimable reports whether a sample of the lines can tell the metric. It misses extremes and rare values.
func (m Metric) Estimable() bool {
	return m.Adds() || m.function == "avg" || m.function == percentile && m.level > 0 && m.level < 1
}

package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// leastForMinutes is the number of lines that take as long to count as a second SELECT takes to plan.
const leastForMinutes = 500_000

// countsMinutes reports whether the stored counts by minute, domain and level answer an aggregation sooner than the lines do.
// The answer is the same either way: where a part has no such counts, or they do not fit, the server reads its lines.
func (s Selection) countsMinutes(a Aggregation) bool {
	if !a.onlyCounts() || !testsOnlyCoarse(s.filter) || s.also != always || slices.ContainsFunc(a.By, func(field syntax.Field) bool { return !isCoarse(field) }) {
		return false
	}
	if a.Grid != nil && slices.ContainsFunc(a.Grid.Edges, func(edge time.Time) bool { return !edge.Truncate(time.Minute).Equal(edge) }) {
		return false
	}
	return !slices.ContainsFunc(s.branches, branch.needsLines) && s.Extent().Lines >= leastForMinutes
}

// needsLines is also true of a search for errors, which the sort key finds sooner.
func (b branch) needsLines() bool {
	return b.injected != always || b.guard.hidesAny() || strings.Contains(b.condition, catalog.IsError)
}

func isCoarse(field syntax.Field) bool {
	return field.Scope == syntax.Named && field.Type == syntax.AnyType && (field.Name == record.Domain || field.Name == record.Level)
}

// testsOnlyCoarse reports whether a filter names no field but those by which minutes are counted.
func testsOnlyCoarse(node syntax.Node) bool {
	all := func(nodes []syntax.Node) bool {
		return !slices.ContainsFunc(nodes, func(part syntax.Node) bool { return !testsOnlyCoarse(part) })
	}
	switch node := node.(type) {
	case syntax.And:
		return all(node)
	case syntax.Or:
		return all(node)
	case syntax.Not:
		return testsOnlyCoarse(node.Node)
	case syntax.Term:
		return isCoarse(node.Field)
	default:
		return true
	}
}

// fromMinutes adds up the whole minutes' counts, and the lines at the range's two edges.
func (s Selection) fromMinutes(a Aggregation) Statement[Group] {
	const minute = int64(time.Minute)
	var keys, selects []string
	if a.Grid != nil {
		keys = append(keys, "bucket")
	}
	kinds := make([][]record.Kind, len(a.By))
	for i, field := range a.By {
		keys, kinds[i] = append(keys, field.Name), []record.Kind{record.String}
	}
	count := func(nanos, from string) {
		list := append(slices.Clone(keys), "count() AS lines")
		if a.Grid != nil {
			list[0] = a.Grid.numberOf(nanos) + " AS bucket"
		}
		selects = append(selects, "SELECT "+strings.Join(list, ", ")+from+groupBy(keys))
	}
	for _, b := range s.touched() {
		held := b.extent(s.span).Range
		first := (held.From + minute - 1) / minute * minute
		whole := catalog.Range{From: first, To: max(first, held.To/minute*minute)}
		inWhole := fmt.Sprintf("%[1]s >= %[2]d AND %[1]s < %[3]d", catalog.Minute, whole.From/int64(time.Second), whole.To/int64(time.Second))
		count(fmt.Sprintf("toInt64(%s) * %d", catalog.Minute, time.Second), b.guard.from(b.generation.Name, inWhole, b.condition))
		count(eventNanos, s.from(b, not(during(whole))))
	}
	return a.statement(keys, []string{"toNullable(toFloat64(sum(lines)))"}, " FROM ("+strings.Join(selects, " UNION ALL ")+")", kinds)
}

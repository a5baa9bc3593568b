package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// Past these, sending a summary back would cost about as much as reading its lines again.
const maxSummaryGroups, maxSummaryBytes = 20_000, 2 << 20

// Summary is the engine's unfinished sums for each group of some lines. It can go on from them, so
// percentiles and distinct counts come out as if it had read those lines again.
type Summary struct {
	sqlType, encoded string
}

// Size is its bytes, or 0 if it was too large to keep.
func (s Summary) Size() int { return len(s.encoded) }

// Staged is an Aggregation without a Grid, made in two steps.
type Staged struct {
	selection   Selection
	aggregation Aggregation
	in          *inputs
	kinds       [][]record.Kind
	// partial selects names from the lines: the keys, and then the sums. metrics finish those.
	partial, names, keys, metrics []string
}

// Stage prepares an aggregation for its two steps.
func (s Selection) Stage(aggregation Aggregation) Staged {
	g := Staged{selection: s, aggregation: aggregation, in: &inputs{branches: s.touched()}}
	add := func(sql string) string {
		name := fmt.Sprint("s", len(g.names))
		g.partial, g.names = append(g.partial, sql+" AS "+name), append(g.names, name)
		return name
	}
	for _, field := range aggregation.By {
		columns, kinds := g.in.byKind(func(b branch) []catalog.Source { return b.groupSources(field) }, false)
		g.kinds = append(g.kinds, kinds)
		for _, column := range columns {
			g.keys = append(g.keys, add(column))
		}
	}
	add("countState()")
	for i, metric := range aggregation.Metrics {
		sql := metric.sql(g.in, func(function, parameters, arguments string) string {
			return directly(function+"Merge", parameters, add(directly(function+"State", parameters, arguments)))
		})
		g.metrics = append(g.metrics, fmt.Sprintf("%s AS o%d", sql, i))
	}
	return g
}

// Shape is the same where one's Summary fits the other.
func (g Staged) Shape() string { return fmt.Sprintf("%q%q", g.partial, g.in.lists) }

func (g Staged) sums(parts ...catalog.Range) string {
	return "SELECT " + strings.Join(g.partial, ", ") + g.in.from(g.selection.During(parts...)) + groupBy(g.keys)
}

// Summarize is one row: the Summary of a part of the range.
func (g Staged) Summarize(part catalog.Range) Statement[Summary] {
	sql := fmt.Sprintf("SELECT toTypeName(packed), if(groups > %d OR length(toString(packed)) > %d, '', base64Encode(toString(packed)))"+
		" FROM (SELECT groupArrayState(tuple(%s)) AS packed, count() AS groups FROM (%s LIMIT %[1]d + 1))",
		maxSummaryGroups, maxSummaryBytes, strings.Join(g.names, ", "), g.sums(part))
	return Statement[Summary]{sql: sql, scan: func(row logdb.Scanner) (summary Summary, err error) {
		err = row.Scan(&summary.sqlType, &summary.encoded)
		return summary, err
	}}
}

// Finish gives what Aggregate would, from a Summary and the lines in the rest of the range.
func (g Staged) Finish(summary Summary, rest ...catalog.Range) Statement[Group] {
	unpacked := make([]string, len(g.names))
	for i := range unpacked {
		unpacked[i] = fmt.Sprint("kept.", i+1)
	}
	sql := fmt.Sprintf("SELECT %s FROM (%s UNION ALL SELECT %s FROM (SELECT arrayJoin(finalizeAggregation(CAST(base64Decode(materialize(%s)), %s))) AS kept))%s",
		strings.Join(slices.Concat(g.keys, g.metrics), ", "), g.sums(rest...), strings.Join(unpacked, ", "),
		logdb.Quote(summary.encoded), logdb.Quote(summary.sqlType), groupBy(g.keys))
	switch {
	case len(g.keys) > 0 && g.aggregation.Limit > 0:
		sql += g.aggregation.limitSQL("o0", g.keys, g.kinds)
	case len(g.keys) == 0 && len(g.aggregation.By) > 0:
		sql += " HAVING countMerge(s0) > 0"
	case len(g.keys) == 0:
		sql += " HAVING countMerge(s0) >= 0" // one row, even where each metric is a constant
	}
	return Statement[Group]{sql: sql, scan: func(row logdb.Scanner) (Group, error) { return scanGroup(row, g.aggregation, g.kinds) }}
}

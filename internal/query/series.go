package query

import (
	"math"
	"slices"
	"strconv"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// Adds reports whether the metric of several groups is the sum of their metrics, so that they can be stacked.
func (m Metric) Adds() bool { return m.function == count || m.function == "sum" }

// Merger returns what makes the metric of two sets of lines from each one's, or nil if nothing does so exactly.
func (m Metric) Merger() func(a, b float64) float64 {
	return map[string]func(a, b float64) float64{count: func(a, b float64) float64 { return a + b }, "min": math.Min, "max": math.Max}[m.function]
}

// ZeroWhenEmpty reports whether the metric of no lines is 0. The others then have no value.
func (m Metric) ZeroWhenEmpty() bool { return m.Adds() || m.function == uniq }

// Fields are all that the aggregation names.
func (a Aggregation) Fields() []syntax.Field {
	fields := slices.Clone(a.By)
	for _, metric := range a.Metrics {
		fields = append(fields, metric.Field)
	}
	return fields
}

// Split parts the selection into the lines of some groups of an aggregation by these fields, and all the others.
// A search for the groups' values would not do: it takes 200 for "200".
func (s Selection) Split(by []syntax.Field, groups []Group) (inside, outside Selection) {
	inside, outside = s, s
	inside.branches, outside.branches = slices.Clone(s.branches), slices.Clone(s.branches)
	for i, b := range s.branches {
		tests := make([]string, len(groups))
		for g, group := range groups {
			tests[g] = always
			for f, field := range by {
				tests[g] = and(tests[g], b.holds(field, group.By[f]))
			}
		}
		slices.Sort(tests) // the same groups in another order are the same question to the cache
		among := or(tests...)
		inside.branches[i].condition = and(b.condition, among)
		outside.branches[i].condition = and(b.condition, not(definite(among)))
	}
	return inside, outside
}

// holds tests that a field has that value or element or, with nil, none.
func (b branch) holds(field syntax.Field, value *record.Value) string {
	single, elements := b.splitArrays(field)
	inArray := never
	if elements != "" {
		inArray = anyOf("e", elements, hasValue(elementSources("e", field.Type), value))
	}
	if value == nil {
		return not(or(hasValue(single, nil), inArray))
	}
	return or(hasValue(single, value), inArray)
}

// hasValue tests that one of the sources has just that value or, with nil, any.
func hasValue(sources []catalog.Source, value *record.Value) string {
	var tests []string
	for kind := range record.Kind(record.KindCount) {
		for _, column := range valuesOfKind(sources, kind, true) {
			switch {
			case value == nil:
				tests = append(tests, column+" IS NOT NULL")
			case value.Kind != kind:
			case kind == record.Number:
				tests = append(tests, column+" = toFloat64('"+strconv.FormatFloat(value.Number, 'e', -1, 64)+"')")
			case kind == record.String:
				tests = append(tests, column+" = "+logdb.Quote(value.Text))
			default:
				tests = append(tests, column+" = "+value.String())
			}
		}
	}
	return or(tests...)
}

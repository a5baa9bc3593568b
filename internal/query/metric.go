package query

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/syntax"
)

// Metric is a number that sums up a group of lines.
type Metric struct {
	function string
	// level is a percentile's, from 0 to 1.
	level float64
	// Field is unset for count.
	Field syntax.Field
	// only is set by Selection.Only, and levels and place by Fuse.
	only   syntax.Field
	levels string
	place  int
}

const (
	count      = "count"
	uniq       = "uniq"
	percentile = "p"
)

// Count is the number of lines.
func Count() Metric { return Metric{function: count} }

// NeedsNumbers reports whether the metric is one of the numbers in its field.
func (m Metric) NeedsNumbers() bool { return m.function != count && m.function != uniq }

// ParseMetric reads count, or sum, avg, min, max, last, uniq or a percentile of a field, such as p99(duration_ms).
func ParseMetric(text string) (Metric, error) {
	name, rest, _ := strings.Cut(strings.TrimSpace(text), "(")
	argument, closed := strings.CutSuffix(rest, ")")
	metric := Metric{function: strings.ToLower(name), Field: ParseField(argument)}
	if metric.function == count && (rest == "" || rest == ")") {
		return Count(), nil
	}
	known := slices.Contains([]string{"sum", "avg", "min", "max", "last", uniq}, metric.function)
	if number, ok := strings.CutPrefix(metric.function, percentile); ok {
		percent, err := strconv.ParseFloat(number, 64)
		metric.function, metric.level, known = percentile, percent/100, err == nil && percent >= 0 && percent <= 100
	}
	if !known || !closed || metric.Field.Name == "" {
		return Metric{}, fault.InField("metric", "%q is not a metric. Use count, or sum, avg, min, max, last, uniq or a percentile of a field, such as p99(duration_ms).", text)
	}
	return metric, nil
}

// ParseField reads a field's name as the search language does. A name that would need quotes there need not have them here.
func ParseField(name string) syntax.Field {
	name = strings.TrimSpace(name)
	node, _ := syntax.Parse(name + ":*")
	if term, ok := node.(syntax.Term); ok && term.Op == syntax.Exists && term.Field.Scope == syntax.Named {
		return term.Field
	}
	return syntax.Field{Scope: syntax.Named, Name: name}
}

// aggregator writes the call of an aggregate function. parameters are empty, or in brackets.
type aggregator func(function, parameters, arguments string) string

func directly(function, parameters, arguments string) string {
	return function + parameters + "(" + arguments + ")"
}

// sql is the metric as a Nullable(Float64). It gives the same answer however the work was shared among threads.
func (m Metric) sql(in *inputs, call aggregator) string {
	var sql, number string
	call = call.where(in, m.only)
	if m.NeedsNumbers() {
		number = in.number(m.Field)
	}
	switch m.function {
	case count:
		sql = call("count", "", "")
	case uniq:
		sql = strings.Join(append(in.distinct(m.Field, call), "0"), " + ")
	case percentile:
		if m.levels == "" {
			sql = call("quantileExactWeighted", "("+m.levelText()+")", number+", 1")
		} else {
			sql = "if(" + call("count", "", number) + " > 0, " + call("quantilesExactWeighted", "("+m.levels+")", number+", 1") + "[" + strconv.Itoa(m.place) + "], NULL)"
		}
	case "sum":
		sql = "ifNull(" + call("sumKahan", "", number) + ", 0)"
	case "avg":
		sql = call("sumKahan", "", number) + " / " + call("count", "", number)
	case "last":
		sql = call("argMax", "", number+", ("+eventNanos+", "+in.same(arrivalNanos)+")")
	default:
		sql = call(m.function, "", number)
	}
	return "toNullable(toFloat64(" + sql + "))"
}

func (m Metric) levelText() string { return strconv.FormatFloat(m.level, 'f', -1, 64) }

// finite is nil for a metric's value that is no number.
func finite(value *float64) *float64 {
	if value != nil && (math.IsNaN(*value) || math.IsInf(*value, 0)) {
		return nil
	}
	return value
}

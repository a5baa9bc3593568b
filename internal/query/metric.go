package query

import (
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

// ParseMetric reads count, or sum, avg, min, max, uniq or a percentile of a field, such as p99(duration_ms).
func ParseMetric(text string) (Metric, error) {
	name, rest, _ := strings.Cut(strings.TrimSpace(text), "(")
	argument, closed := strings.CutSuffix(rest, ")")
	metric := Metric{function: strings.ToLower(name), Field: ParseField(argument)}
	if metric.function == count && (rest == "" || rest == ")") {
		return Count(), nil
	}
	known := slices.Contains([]string{"sum", "avg", "min", "max", uniq}, metric.function)
	if number, ok := strings.CutPrefix(metric.function, percentile); ok {
		percent, err := strconv.ParseFloat(number, 64)
		metric.function, metric.level, known = percentile, percent/100, err == nil && percent >= 0 && percent <= 100
	}
	if !known || !closed || metric.Field.Name == "" {
		return Metric{}, fault.InField("metric", "%q is not a metric. Use count, or sum, avg, min, max, uniq or a percentile of a field, such as p99(duration_ms).", text)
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

// sql applies the metric to one Nullable(Float64), or for uniq adds up the counts of each kind.
// Each gives the same answer however the work was shared among threads.
func (m Metric) sql(arguments []string) string {
	switch m.function {
	case count:
		return "count()"
	case uniq:
		return strings.Join(append(arguments, "0"), " + ")
	case percentile:
		return "quantileExactWeighted(" + strconv.FormatFloat(m.level, 'f', -1, 64) + ")(" + arguments[0] + ", 1)"
	case "sum":
		return "ifNull(sumKahan(" + arguments[0] + "), 0)"
	case "avg":
		return "sumKahan(" + arguments[0] + ") / count(" + arguments[0] + ")"
	default:
		return m.function + "(" + arguments[0] + ")"
	}
}

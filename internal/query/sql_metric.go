package query

import "strconv"

// UserSQL is the metric as a user would write it, given how they write its field's values.
func (m Metric) UserSQL(values string) string {
	switch m.function {
	case count:
		return "count()"
	case percentile:
		return "quantileExactWeighted(" + strconv.FormatFloat(m.level, 'g', 12, 64) + ")(" + values + ", 1)"
	}
	return m.function + "(" + values + ")"
}

package query

import (
	"strconv"
	"strings"
	"time"
)

// Outline is the metric without the level of a percentile, as in p(duration_ms).
func (m Metric) Outline() string {
	if m.function == count {
		return count
	}
	return m.function + "(" + m.Field.Name + ")"
}

// FormatDuration writes a length of time shortly, as ParseDuration reads it.
func FormatDuration(length time.Duration) string {
	if length > 0 && length%day == 0 {
		return strconv.FormatInt(int64(length/day), 10) + "d"
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(length.String())
}

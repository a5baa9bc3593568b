package query

import (
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

// TimeForms is the cure for a time that cannot be read.
const TimeForms = "Write it as 2027-01-04T10:00:00Z, as epoch seconds or milliseconds, or as now-15m."

// lastInstant, in the year 2200, leaves room for arithmetic in 64 bits of nanoseconds.
const lastInstant = 7_258_118_400 * int64(time.Second)

// ParseInstant reads a time that a user typed, as nanoseconds since 1970. A time that no
// line can have is moved to the nearest that one can.
func ParseInstant(text string, zone *time.Location, now time.Time) (int64, bool) {
	at, ok := parseTime(strings.TrimSpace(text), zone, now)
	switch {
	case at.Before(time.Unix(0, 0)):
		return 0, ok
	case at.After(time.Unix(0, lastInstant)):
		return lastInstant, ok
	}
	return at.UnixNano(), ok
}

func parseTime(text string, zone *time.Location, now time.Time) (time.Time, bool) {
	if offset, relative := strings.CutPrefix(text, "now"); relative {
		if offset == "" {
			return now, true
		}
		length, ok := ParseDuration(offset[1:])
		if offset[0] == '-' {
			return now.Add(-length), ok
		}
		// A + that was not escaped in a URL arrives as a space.
		return now.Add(length), ok && (offset[0] == '+' || offset[0] == ' ')
	}
	if at, ok := record.ParseTime(text, zone); ok {
		return at, true
	}
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Unix(int64(seconds), 0), true
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly} {
		if wall, err := time.Parse(layout, text); err == nil {
			return record.InstantOf(wall, zone), true
		}
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, true
	}
	return time.Time{}, false
}

// ParseDuration reads a length of time such as 30s, 5m, 1h30m, 7d, 2w or 1y.
func ParseDuration(text string) (time.Duration, bool) {
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day, "y": 365 * day} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			count, err := strconv.ParseUint(number, 10, 32)
			return time.Duration(min(int64(count), lastInstant/int64(unit))) * unit, err == nil
		}
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}

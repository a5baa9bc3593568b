package record

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// ParseTime reads RFC 3339 and its relatives, Common Log Format, other dates that have one
// reading only, and epoch seconds, milli-, micro- or nanoseconds. A time without a zone is
// in zone, or in UTC if that is nil. The result is in UTC, and Record.Time can hold it.
func ParseTime(text string, zone *time.Location) (time.Time, bool) {
	if zone == nil {
		zone = time.UTC
	}
	text = strings.TrimSpace(text)
	if len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' {
		text = text[1 : len(text)-1]
	}
	at, ok := parseEpoch(text)
	if !ok {
		at, ok = parseCalendar(text, zone)
	}
	if !ok || at.Unix() < 0 || at.After(time.Unix(0, math.MaxInt64)) {
		return time.Time{}, false
	}
	return at.UTC(), true
}

// parseEpoch tells the unit by the count of digits. With fewer than nine (before 1973), a
// number under a key such as "time" is far more likely to be a duration.
func parseEpoch(text string) (time.Time, bool) {
	if length, _ := ScanNumber(text); length == 0 || length != len(text) || text[0] == '-' {
		return time.Time{}, false
	}
	if strings.ContainsAny(text, "eE") {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return time.Time{}, false
		}
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole) < 9 || len(whole) > 19 {
		return time.Time{}, false
	}
	unit := int64(time.Second)
	for digits := len(whole); digits > 11; digits -= 3 {
		unit /= 1000
	}
	count, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || count > math.MaxInt64/unit {
		return time.Time{}, false
	}
	return time.Unix(0, count*unit).Add(time.Duration(int64(billionths(fraction)) * unit / 1e9)), true
}

// billionths reads the digits after a decimal point.
func billionths(digits string) int {
	n := 0
	for i := range 9 {
		n *= 10
		if i < len(digits) {
			n += int(digits[i] - '0')
		}
	}
	return n
}

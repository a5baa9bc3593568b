package record

import (
	"math"
	"strconv"
)

// ParseNumber reads a number as JSON writes it, with a leading + allowed. It refuses what
// no kind holds: an integer past an int64, and a size past a float64's range.
func ParseNumber(text string) (Value, bool) {
	if len(text) > 1 && text[0] == '+' && text[1] != '-' {
		text = text[1:]
	}
	length, integer := ScanNumber(text)
	if length == 0 || length != len(text) {
		return Value{}, false
	}
	if integer {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return Value{}, false
		}
		return Integer(n), true
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(f, 0) {
		return Value{}, false
	}
	return Value{Kind: Number, Number: f}, true
}

// ScanNumber returns the length of the JSON number that text starts with, or 0 if there is
// none, and whether it has neither a fraction nor an exponent.
func ScanNumber(text string) (length int, integer bool) {
	start := 0
	if text != "" && text[0] == '-' {
		start = 1
	}
	end := skipDigits(text, start)
	if end == start || text[start] == '0' && end > start+1 {
		return 0, false
	}
	whole := end
	if end < len(text) && text[end] == '.' {
		if after := skipDigits(text, end+1); after > end+1 {
			end = after
		}
	}
	if end < len(text) && (text[end] == 'e' || text[end] == 'E') {
		digits := end + 1
		if digits < len(text) && (text[digits] == '+' || text[digits] == '-') {
			digits++
		}
		if after := skipDigits(text, digits); after > digits {
			end = after
		}
	}
	return end, end == whole
}

func skipDigits(text string, i int) int {
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return i
}

package logdb

import (
	"fmt"
	"strings"
)

// Quote makes a string literal. It is the only way in which users' text becomes SQL.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('\'')
	for _, b := range []byte(text) {
		switch {
		case b == '\'' || b == '\\':
			out.WriteByte('\\')
			out.WriteByte(b)
		case b < ' ' || b == 0x7F:
			fmt.Fprintf(&out, `\x%02X`, b)
		default:
			out.WriteByte(b)
		}
	}
	out.WriteByte('\'')
	return out.String()
}

// QuoteAll makes a comma-separated list of string literals.
func QuoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return strings.Join(quoted, ", ")
}

// Time makes a time literal from nanoseconds since 1970.
func Time(nanos int64) string {
	return fmt.Sprintf("fromUnixTimestamp64Nano(%d, 'UTC')", nanos)
}

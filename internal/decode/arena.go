package decode

import (
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/logbay/logbay/internal/record"
)

// arena holds the strings that one line needs and that are not in its bytes. It is only
// appended to until the next line, so those strings stay valid even when it grows.
type arena []byte

// view is b as a string, without a copy.
func view(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// since returns what was appended after the arena had that length.
func (a *arena) since(start int) string { return view((*a)[start:]) }

func (a *arena) add(text string) { *a = append(*a, text...) }

func (a *arena) join(parts ...string) string {
	start := len(*a)
	for _, part := range parts {
		a.add(part)
	}
	return a.since(start)
}

// text is value.String, without an allocation for the numbers that give times and levels.
func (a *arena) text(value *record.Value) string {
	start := len(*a)
	switch {
	case value.Kind == record.String:
		return value.Text
	case value.Kind == record.BigInt:
		*a = strconv.AppendInt(*a, value.Int, 10)
	case value.Kind == record.Number && value.Number >= 1 && value.Number < 1e21:
		*a = strconv.AppendFloat(*a, value.Number, 'f', -1, 64)
	default:
		return value.String()
	}
	return a.since(start)
}

func validText(text string) string {
	if utf8.ValidString(text) { // several times faster than ToValidUTF8's own check
		return text
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}

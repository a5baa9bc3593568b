package record

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// String is the value as a person reads it, and as wildcards and regular expressions see it.
func (v Value) String() string {
	switch v.Kind {
	case Number:
		// Spelt as ClickHouse does, so that a wildcard sees the text that is shown.
		if size := math.Abs(v.Number); size != 0 && (size < 1e-6 || size >= 1e21) {
			return strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v.Number, 'e', -1, 64))
		}
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	case BigInt:
		return strconv.FormatInt(v.Int, 10)
	case Bool:
		return strconv.FormatBool(v.Bool)
	default:
		return v.Text
	}
}

// MarshalJSON writes the value with the type that it was sent as.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// AppendJSON appends what MarshalJSON gives.
func (v Value) AppendJSON(out []byte) []byte {
	switch {
	case v.Kind == String:
		return appendText(out, v.Text)
	case v.Kind == Number && math.Abs(v.Number) > MaxExact && math.Abs(v.Number) < 1e21: // as String has it, it would come back as an integer
		return strconv.AppendFloat(out, v.Number, 'e', -1, 64)
	default:
		return append(out, v.String()...)
	}
}

func appendText(out []byte, text string) []byte {
	writer := jx.Writer{Buf: out}
	writer.Str(text)
	return writer.Buf
}

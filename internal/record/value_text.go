package record

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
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
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Kind == String {
		return json.Marshal(v.Text)
	}
	return []byte(v.String()), nil
}

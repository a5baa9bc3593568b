package cost

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/fault"
)

// maxBytes keeps sums of sizes exact, in JavaScript too.
const maxBytes = 1e15

// Bytes is a quota or a cap. In JSON it is a number, and is also read from text such as "10 GB".
type Bytes int64

// ParseBytes reads a size with its unit. A bare 10 is far more often a slip than ten bytes.
func ParseBytes(text string) (Bytes, error) {
	text = strings.TrimSpace(text)
	size, err := humanize.ParseBytes(text)
	// A comma is a decimal point to some, and humanize would skip it.
	if err != nil || strings.Contains(text, ",") || size > 0 && strings.Trim(text, "0123456789.") == "" || size > maxBytes {
		return 0, fault.New(fault.Invalid, "%.40q is not a size. Write a number and a unit, such as 500 MB or 1.5 GiB, up to 1 PB.", text)
	}
	return Bytes(size), nil
}

// String is exact: ParseBytes reads it back as the same size.
func (b Bytes) String() string {
	for _, unit := range [...]struct {
		name string
		size Bytes
	}{{"TB", 1e12}, {"TiB", 1 << 40}, {"GB", 1e9}, {"GiB", 1 << 30}, {"MB", 1e6}, {"MiB", 1 << 20}, {"kB", 1e3}, {"KiB", 1 << 10}} {
		text := strconv.FormatFloat(float64(b*100/unit.size)/100, 'f', -1, 64) + " " + unit.name
		if back, _ := ParseBytes(text); b >= unit.size && back == b {
			return text
		}
	}
	return strconv.FormatInt(int64(b), 10) + " B"
}

// UnmarshalJSON takes a number of bytes, or text for ParseBytes.
func (b *Bytes) UnmarshalJSON(data []byte) (err error) {
	text := string(data)
	if text == "null" {
		return nil
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		*b = Bytes(number)
		return nil
	}
	if json.Unmarshal(data, &text) != nil {
		return fault.New(fault.Invalid, "%.40s is not a size. Write a whole number of bytes, or text such as \"500 MB\".", data)
	}
	*b, err = ParseBytes(text)
	return err
}

func (b Bytes) check(field string) error {
	if b < 0 || b > maxBytes {
		return fault.InField(field, "A size lies between 0, for no limit, and 1 PB. %d bytes does not.", b)
	}
	return nil
}

func (b Bytes) orNone() string {
	if b == 0 {
		return "none"
	}
	return b.String()
}

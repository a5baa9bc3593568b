package ingest

import (
	"math"
	"net/netip"
	"time"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// fit returns value as a declared column of that type takes it. One that does not fit stays a custom field.
func fit(value record.Value, column models.ColumnType, zone *time.Location) (record.Value, bool) {
	if value.Untyped {
		value = decode.Typed(value, column)
	}
	switch column {
	case models.StringColumn, models.LabelColumn:
		return value, value.Kind == record.String
	case models.FloatColumn:
		return value, value.Kind == record.Number
	case models.BoolColumn:
		return value, value.Kind == record.Bool
	case models.IntColumn:
		if value.Kind == record.Number && value.Number == math.Trunc(value.Number) && math.Abs(value.Number) <= record.MaxExact {
			return record.Value{Int: int64(value.Number)}, true
		}
		return value, value.Kind == record.BigInt
	case models.TimeColumn:
		at, ok := record.ParseTime(value.String(), zone)
		return record.Value{Int: at.UnixNano()}, ok
	default:
		return value, value.Kind == record.String && readsBackAsAddress(value.Text)
	}
}

// readsBackAsAddress leaves out other spellings of an address, which an IPv6 column would change.
func readsBackAsAddress(text string) bool {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Zone() != "" || address.Is4In6() || address.String() != text {
		return false
	}
	// ClickHouse spells the old IPv4-compatible addresses with dots.
	return address.Is4() || address.IsLoopback() || address.IsUnspecified() || !netip.MustParsePrefix("::/96").Contains(address)
}

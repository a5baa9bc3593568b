package views

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumbersAreWrittenInTheirUnits(t *testing.T) {
	for _, tc := range []struct {
		unit        Unit
		number      float64
		long, short string
	}{
		{"", 1234567, "1,234,567", "1.23M"}, {"bytes", 999_999, "1 MB", "1 MB"}, {"ms", 0.25, "250 µs", "250 µs"}, {"ms", -4900, "-4.9 s", "-4.9 s"},
		{"s", 5400, "1.5 h", "1.5 h"}, {"ms", 0, "0", "0"}, {"ratio", 0.01234, "1.23%", "1.23%"}, {"orders", 2000, "2,000 orders", "2k"},
	} {
		assert.Equal(t, []string{tc.long, tc.short}, []string{tc.unit.format(tc.number, false), tc.unit.format(tc.number, true)})
	}
	assert.Equal(t, []string{"▲ 50%", "▼ 25%", "▲ 50%", "from 0", ""}, []string{
		changeText(new(3.0), new(2.0)), changeText(new(3.0), new(4.0)), changeText(new(-1.0), new(-2.0)), changeText(new(1.0), new(0.0)), changeText(new(1.0), nil),
	})
}

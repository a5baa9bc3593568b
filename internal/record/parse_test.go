package record_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

func TestParseTime(t *testing.T) {
	berlin, err := record.ParseZone("Europe/Berlin")
	require.NoError(t, err)
	for want, spellings := range map[string][]string{
		"2027-01-04T10:00:00Z": {
			"2027-01-04T10:00:00Z", "2027-01-04t10:00:00z", "2027-01-04 11:00:00", "2027-01-04T18:00:00+0800",
			"2027-01-04T15:45:00+05:45", "2027-01-04 05:00:00-05", "2027-01-04 10:00:00 UTC", "2027/01/04 11:00",
			"2027-01-04 11:00:00 +0100 CET m=+0.01", "2027-01-04T11:00+01:00[Europe/Berlin]", "20270104T100000Z",
			"04/Jan/2027:03:00:00 -0700", "[04/Jan/2027:10:00:00 +0000]", "Mon, 04 Jan 2027 10:00:00 GMT",
			"January 4, 2027 11:00 AM", "04.01.2027 11:00:00", " 1799056800 ", "1799056800000", "1799056800000000",
			"1799056800000000000", "1.7990568e9",
		},
		"2027-01-04T10:00:00.123Z":       {"2027-01-04 11:00:00,123", "1799056800.123", "1799056800123"},
		"2027-01-04T10:00:00.123456789Z": {"2027-01-04T10:00:00.1234567891Z", "1799056800123456789", "1799056800123.456789"},
		"2027-07-25T12:00:00Z":           {"2027-07-25 14:00:00", "25/07/2027 14:00", "7/25/2027 2:00:00 PM"},
		"2027-01-03T23:00:00Z":           {"2027-01-04", "Jan 4, 2027 12:00 AM"},
	} {
		for _, text := range spellings {
			got, ok := record.ParseTime(text, berlin)
			if assert.True(t, ok, text) {
				assert.Equal(t, want, got.Format(time.RFC3339Nano), text)
			}
		}
	}
	for _, text := range []string{
		"", "soon", "01/02/2024", "01-02-2024 10:00", "2027-02-30", "2027-13-01", "2027-01-04T24:00:00Z", "10:00:00",
		"2027-01-04 10:00:00 CST", "1969-12-31T23:59:59Z", "0001-01-01T00:00:00Z", "2263-01-01T00:00:00Z", "0", "12.5",
		"-1799056800", "20270104", "99999999999", "9999999999999999999", "1e400", "2027-01-04T10:00:00+99:00",
	} {
		_, ok := record.ParseTime(text, berlin)
		assert.False(t, ok, text)
	}
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{"2027-01-04T10:00:00.5+08:00", "04/Jan/2027:03:00:00 -0700", "1799056800.123"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := record.ParseTime(text, time.UTC)
		if !ok {
			return
		}
		require.True(t, got.Equal(time.Unix(0, got.UnixNano())), "nanoseconds hold it")
		if want, err := time.Parse(time.RFC3339Nano, text); err == nil {
			require.Equal(t, want.UTC(), got)
		}
	})
}

func TestParseZone(t *testing.T) {
	for name, want := range map[string]int{"": 0, "utc": 0, "+05:45": 20700, " 05:45": 20700, "-0800": -28800, "Asia/Tokyo": 32400} {
		zone, err := record.ParseZone(name)
		require.NoError(t, err, name)
		_, got := time.Unix(1799056800, 0).In(zone).Zone()
		assert.Equal(t, want, got, name)
	}
	for _, name := range []string{"Mars/Olympus", "Local", "+25:00", "+05:45x"} {
		_, err := record.ParseZone(name)
		assert.True(t, fault.Is(err, fault.Invalid), name)
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]record.Value{
		"0": {Kind: record.Number}, "+12": {Kind: record.Number, Number: 12}, "-1.5e3": {Kind: record.Number, Number: -1500},
		"9007199254740992":     {Kind: record.Number, Number: 1 << 53},
		"9007199254740993":     {Kind: record.BigInt, Int: 1<<53 + 1},
		"-9223372036854775808": {Kind: record.BigInt, Int: -1 << 63},
	} {
		got, ok := record.ParseNumber(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "+", "-", "+-1", "007", "1.", ".5", "1e", "1e999", "NaN", "0x10", "1_000", " 1", "9223372036854775808"} {
		_, ok := record.ParseNumber(text)
		assert.False(t, ok, text)
	}
}

func TestNormalLevel(t *testing.T) {
	for text, want := range map[string]string{
		"INFO": "info", "Information": "info", " Warning ": "warn", "CRITICAL": "fatal", "Verbose": "trace",
		"50": "error", "3": "error", "7": "debug", "AUDIT": "audit", "35": "35", "": "",
	} {
		assert.Equal(t, want, record.NormalLevel(text), text)
	}
	for _, level := range record.Levels() {
		assert.Equal(t, level, record.NormalLevel(level))
	}
}

package views

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/search"
)

func TestBarsAreStackedByLevelAndZoomWithinTheRange(t *testing.T) {
	s := searchOf(t, "UTC", "2027-01-04 10:00:30", "2027-01-04 10:03:00")
	minute := func(n int) time.Time { return time.Date(2027, 1, 4, 10, n, 0, 0, time.UTC) }
	s.Result.Histogram = &search.Histogram{Buckets: []search.Bucket{
		{Start: minute(0), End: minute(1), Count: 1000, Levels: map[string]uint64{"info": 999, "error": 1}},
		{Start: minute(1), End: minute(2)},
		{Start: minute(2), End: minute(3), Count: 500, Levels: map[string]uint64{"audit": 100, "wtf": 100, "none": 300}},
	}}
	chart := s.histogram()

	require.Len(t, chart.bars, 2)
	first, last := chart.bars[0], chart.bars[1]
	assert.Equal(t, "2027-01-04T10:00:30Z 2027-01-04T10:01:00Z", rangeOf(t, first.url))
	assert.Equal(t, []float64{0, 20, 60, 40}, []float64{first.x, first.width, last.x, last.width})
	assert.Equal(t, []barSegment{{"error", 1, 98.5, leastHeight}, {"info", 999, 0, 98.5}}, first.segments)
	assert.Equal(t, "Jan 4, 10:02 – 10:03: 200 other, 300 no level", last.summary)
	assert.Equal(t, []histogramSeries{{"error", 1}, {"info", 999}, {"other", 200}, {"none", 300}}, chart.legend)
	assert.Equal(t, []axisTick{{0, "1k"}, {50, "500"}, {100, "0"}}, chart.counts)
}

func TestTheCountAxisEndsOnARoundNumber(t *testing.T) {
	for tallest, want := range map[uint64]uint64{0: 2, 1: 2, 7: 8, 11: 12, 100: 100, 101: 120, 2_500_000: 3_000_000} {
		assert.Equal(t, want, axisTop(tallest))
	}
}

func TestTimeTicksAreRoundOnTheViewersClock(t *testing.T) {
	for _, tc := range []struct{ zone, from, to, want string }{
		{"UTC", "2027-01-04 10:00:00", "2027-01-04 10:00:00.004", ":00.000|:00.001|:00.002|:00.003"},
		{"UTC", "2027-01-04 10:00:03", "2027-01-04 10:00:33", "10:00:05|10:00:10|10:00:15|10:00:20|10:00:25|10:00:30"},
		{"Asia/Kathmandu", "2027-01-04 14:00:00", "2027-01-04 21:00:00", "20:00|21:00|22:00|23:00|Jan 5|01:00|02:00"},
		{"Europe/Berlin", "2026-10-24 22:00:00", "2026-10-25 05:00:00", "Oct 25|01:00|02:00|02:00|03:00|04:00|05:00"},
		{"Europe/Berlin", "2026-10-24 12:00:00", "2026-10-26 12:00:00", "18:00|Oct 25|06:00|12:00|18:00|Oct 26|06:00|12:00"},
		{"UTC", "2026-12-28 10:00:00", "2027-01-04 10:00:00", "Dec 29|Dec 30|Dec 31|Jan 1|Jan 2|Jan 3|Jan 4"},
		{"UTC", "2025-02-10 00:00:00", "2027-01-04 00:00:00", "Mar 2025|May 2025|Jul 2025|Sep 2025|Nov 2025|Jan 2026|Mar 2026|May 2026|Jul 2026|Sep 2026|Nov 2026"},
		{"UTC", "1970-01-01 00:00:00", "2027-01-04 00:00:00", "1970|1975|1980|1985|1990|1995|2000|2005|2010|2015|2020|2025"},
	} {
		s := searchOf(t, tc.zone, tc.from, tc.to)
		var labels []string
		for _, tick := range (histogram{from: s.Result.From.In(s.Zone), to: s.Result.To.In(s.Zone)}).timeTicks() {
			labels = append(labels, tick.label)
		}
		assert.Equal(t, tc.want, strings.Join(labels, "|"))
	}
}

package views

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// The series beyond the normal levels.
const (
	otherSeries = "other"
	noneSeries  = "none"
)

// A segment is at least this high, in percent, so that one error among a million lines still shows.
const leastHeight = 1.5

// histogram is a chart in percentages of its plot, so that it fits any width without stretching its text.
type histogram struct {
	exactness templ.Component
	from, to  time.Time
	interval  string
	bars      []histogramBar
	legend    []histogramSeries
	times     []axisTick
	counts    []axisTick
	// selects says that a click or a drag picks a spike, in place of zooming in.
	selects bool
	spike   *plotSpan
	// wholeSpanURL asks what sets the whole range apart.
	wholeSpanURL string
}

type histogramBar struct {
	url, when, summary string
	// x and width are the whole slot, which takes the pointer. The segments leave a gap.
	x, width float64
	segments []barSegment
}

type barSegment struct {
	series    string
	count     uint64
	y, height float64
}

type histogramSeries struct {
	name  string
	count uint64
}

// seriesOrder goes up from the baseline, where the levels that matter are easiest to compare.
func seriesOrder() []string {
	levels := record.Levels()
	slices.Reverse(levels)
	return append(levels, otherSeries, noneSeries)
}

func seriesOf(level string) string {
	switch {
	case level == "" || level == noneSeries:
		return noneSeries
	case slices.Contains(record.Levels(), level):
		return level
	}
	return otherSeries
}

func seriesLabel(series string) string {
	if series == noneSeries {
		return "no level"
	}
	return series
}

// filter is the query for the lines of the series.
func (s histogramSeries) filter() string {
	switch s.name {
	case noneSeries:
		return syntax.Filter(record.Level, record.Text(""), true)
	case otherSeries:
		return "level:* level!=(" + strings.Join(record.Levels(), " OR ") + ")"
	}
	return syntax.Filter(record.Level, record.Text(s.name), true)
}

func (s Search) histogram() histogram {
	chart := histogram{from: s.Result.From.In(s.Zone), to: s.Result.To.In(s.Zone), interval: s.Result.Histogram.Interval}
	chart.selects, chart.spike = s.view() == changesView, s.markedSpan(chart)
	chart.exactness = exactness(s, s.Result.Stats)
	barURL := s.spikeURL
	if !chart.selects {
		barURL, chart.wholeSpanURL = s.between, s.wholeSpanURL()
	}
	var tallest uint64
	for _, bucket := range s.Result.Histogram.Buckets {
		tallest = max(tallest, bucket.Count)
	}
	top := axisTop(tallest)
	chart.counts, chart.times = countTicks(top), chart.timeTicks()

	totals := map[string]uint64{}
	for _, bucket := range s.Result.Histogram.Buckets {
		if bucket.Count == 0 {
			continue
		}
		// The first and the last bucket reach beyond the range, but count only what is inside it.
		start, end := chart.clip(bucket.Start, bucket.End)
		bar := histogramBar{
			url: barURL(start, end), when: s.formatRange(start, end),
			x: chart.x(start), width: chart.x(end) - chart.x(start),
			segments: stackSegments(bucket, top),
		}
		var counts []string
		for _, segment := range bar.segments {
			totals[segment.series] += segment.count
			counts = append(counts, comma(segment.count)+" "+seriesLabel(segment.series))
		}
		bar.summary = bar.when + ": " + strings.Join(counts, ", ")
		chart.bars = append(chart.bars, bar)
	}
	for _, series := range seriesOrder() {
		if totals[series] > 0 {
			chart.legend = append(chart.legend, histogramSeries{series, totals[series]})
		}
	}
	return chart
}

func (h histogram) clip(start, end time.Time) (from, to time.Time) {
	return slices.MaxFunc([]time.Time{start, h.from}, time.Time.Compare), slices.MinFunc([]time.Time{end, h.to}, time.Time.Compare)
}

// zoneOffset lets the script round a drag on the viewer's clock. It is in milliseconds.
func (h histogram) zoneOffset() int {
	_, seconds := h.from.Zone()
	return 1000 * seconds
}

func (h histogram) purpose() string {
	if h.selects {
		return "select a spike"
	}
	return "zoom in"
}

func (h histogram) x(t time.Time) float64 {
	return 100 * t.Sub(h.from).Seconds() / h.to.Sub(h.from).Seconds()
}

func stackSegments(bucket search.Bucket, top uint64) []barSegment {
	counts := map[string]uint64{}
	for level, count := range bucket.Levels {
		counts[seriesOf(level)] += count
	}
	var segments []barSegment
	var below uint64
	floor := 100.0
	for _, series := range seriesOrder() {
		if count := counts[series]; count > 0 {
			below += count
			// What a thin segment borrows comes out of the next, so that the bar's height stays true.
			y := min(100-100*float64(below)/float64(top), floor-leastHeight)
			segments = append(segments, barSegment{series, count, y, floor - y})
			floor = y
		}
	}
	return segments
}

func percentage(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) + "%" }

package views

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// chartOf has a bucket for each value of its series. NaN stands for a gap.
func chartOf(stacked bool, series ...[]float64) Chart {
	from := time.Date(2020, 3, 1, 10, 0, 0, 0, time.UTC)
	chart := Chart{From: from, To: from, Stacked: stacked}
	for range series[0] {
		chart.Buckets = append(chart.Buckets, ChartBucket{Start: chart.To, End: chart.To.Add(time.Minute)})
		chart.To = chart.To.Add(time.Minute)
	}
	for _, numbers := range series {
		values := make([]*float64, len(numbers))
		for i := range numbers {
			if !math.IsNaN(numbers[i]) {
				values[i] = &numbers[i]
			}
		}
		chart.Series = append(chart.Series, ChartSeries{Name: "<b>", Values: values})
	}
	return chart
}

func TestAChartsLineBreaksAtAGap(t *testing.T) {
	plot := chartOf(false, []float64{0, 10, math.NaN(), 5}).layOut()
	assert.Equal(t, "M 12.50 100.00L 37.50 0.00M 87.50 50.00", plot.path(0))
	assert.Equal(t, "M87.50 50.00h0", plot.lonePoints(0))
}

func TestAChartStacksAwayFromZero(t *testing.T) {
	plot := chartOf(true, []float64{3}, []float64{-2}, []float64{5}).layOut()
	assert.Equal(t, [][]*chartMark{{{0, 3}}, {{0, -2}}, {{3, 8}}}, plot.marks)
	assert.Equal(t, valueAxis{-2, 8}, plot.axis)
}

func TestAChartsAxisIsRoundAtAnyMagnitude(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0 1 2", 3: "0 2 4", 0.3: "0 0.15 0.3", 0.0042: "0 0.0025 0.005", 499.4: "0 250 500", 1000: "0 500 1k",
		2_300_000: "0 1.2M 2.4M", -70: "0 -40 -80", math.MaxFloat64: "0 5e+299 1e+300",
	} {
		var labels []string
		for _, tick := range newValueAxis([]float64{value}).ticks("") {
			labels = append(labels, tick.label)
		}
		assert.Equal(t, want, strings.Join(labels, " "), value)
	}
}

func TestAChartShowsThresholdsAndSpans(t *testing.T) {
	chart := chartOf(false, []float64{1, 2})
	chart.Thresholds = []ChartThreshold{{Value: 50, Label: "limit"}}
	chart.Spans = []ChartSpan{{From: chart.Buckets[1].Start, To: chart.To.Add(time.Hour), Label: "firing", Tone: ErrorTone}}
	var html strings.Builder
	require.NoError(t, TimeChart(chart).Render(t.Context(), &html))
	assert.Contains(t, html.String(), `y="0.00%" dy="-4">limit<`)
	assert.Contains(t, html.String(), `class="chart-span error" x="50.00%" width="50.00%"`)
	assert.NotContains(t, html.String(), "<b>")
}

package views

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

// mostPanelSeries is far more than a legend can tell apart. Each costs the page a few kilobytes.
const mostPanelSeries = 50

// series are a histogram's: one for each metric of each leaf.
func (p Panel) series(metrics []int) (now, earlier []ChartSeries) {
	for _, l := range p.leaves() {
		for _, m := range metrics {
			metric, names := p.Data.Metrics[m], l.labels
			queries := append(slices.Clip(l.queries), metric.Query)
			one := ChartSeries{Values: l.Points[m], Unit: Unit(metric.Unit), URL: p.linesURL(p.Data.From, p.Data.To, queries...)}
			if len(p.Data.Metrics) > 1 || len(names) == 0 {
				names = append(slices.Clip(names), metric.Label)
			}
			if one.Name = strings.Join(names, " · "); len(metrics) == 1 {
				one.Colour = l.colour
			}
			if filter := dashboards.AllOf(queries...); filter != "" && one.URL != "" {
				one.Parameters = url.Values{"filter": {filter}}.Encode()
			}
			if now = append(now, one); l.Earlier != nil {
				earlier = append(earlier, ChartSeries{Name: one.Name + ", earlier", Values: l.Earlier.Points[m], Unit: one.Unit, Earlier: true})
			}
		}
	}
	return now, earlier
}

func (p Panel) buckets() []ChartBucket {
	clock, buckets := p.Board.clock(), make([]ChartBucket, len(p.Data.Edges)-1)
	for i := range buckets {
		start, end := p.Data.Bucket(i)
		buckets[i] = ChartBucket{Start: start, End: end, Label: clock.formatRange(start, end), URL: p.linesURL(start, end)}
	}
	return buckets
}

// charts makes one for each unit, since an axis has only one. omitted is the number of series that had no room.
func (p Panel) charts() (charts []Chart, omitted int) {
	var units []string
	metrics := map[string][]int{}
	for m, metric := range p.Data.Metrics {
		if metrics[metric.Unit] = append(metrics[metric.Unit], m); len(metrics[metric.Unit]) == 1 {
			units = append(units, metric.Unit)
		}
	}
	for _, unit := range units {
		chart, more := p.chart(Unit(unit), metrics[unit])
		charts, omitted = append(charts, chart), omitted+more
	}
	return charts, omitted
}

func (p Panel) chart(unit Unit, metrics []int) (chart Chart, omitted int) {
	display, zone := dashboards.DisplayOf(p.Panel), p.Board.View.Zone
	now, earlier := p.series(metrics)
	// Metrics are stacked only if each counts lines of its own, as a total and its part would count them twice.
	adds := !slices.ContainsFunc(metrics, func(m int) bool {
		return !p.adds(m) || len(metrics) > 1 && p.Data.Metrics[m].Query == "" && p.Kind != models.SQLPanel
	})
	chart = Chart{
		Title: cmp.Or(dashboards.Title(p.Panel), "Chart"), From: p.Data.From.In(zone), To: p.Data.To.In(zone), Buckets: p.buckets(), Unit: unit, Series: now,
		Stacked: display != models.AsLines && (len(now) == 1 || p.Stack == "percent" || p.Stack == "" && adds), Areas: display == models.AsAreas,
	}
	chart.SideBySide = display == models.AsBars && !chart.Stacked
	if p.Stack == "percent" {
		chart.Unit, chart.Series, earlier = "ratio", asShares(now), nil
	}
	omitted = max(0, len(chart.Series)-mostPanelSeries)
	chart.Series = chart.Series[:len(chart.Series)-omitted]
	if chart.Stacked && len(earlier) > 1 {
		earlier = []ChartSeries{{Name: "All, earlier", Values: totals(earlier), Unit: unit, Earlier: true}}
	}
	for i, series := range earlier[:min(len(earlier), mostPanelSeries)] {
		if series.Colour = "chart-ink"; !chart.Stacked {
			series.Colour = chart.colour(i)
		}
		chart.Series = append(slices.Clip(chart.Series), series)
	}
	return chart, omitted
}

func totals(all []ChartSeries) (sums []*float64) {
	for _, series := range all {
		sums = append(sums, make([]*float64, len(series.Values)-len(sums))...)
		for b, value := range series.Values {
			if value != nil {
				sums[b] = new(*cmp.Or(sums[b], new(0.0)) + *value)
			}
		}
	}
	return sums
}

func asShares(all []ChartSeries) []ChartSeries {
	sums, shares := totals(all), slices.Clone(all)
	for s, series := range all {
		shares[s].Unit, shares[s].Values = "ratio", make([]*float64, len(series.Values))
		for b, value := range series.Values {
			if value != nil && *sums[b] != 0 {
				shares[s].Values[b] = new(*value / math.Abs(*sums[b]))
			}
		}
	}
	return shares
}

// timeRows is a histogram as a table, the newest bucket first.
func (p Panel) timeRows() (headings []string, rows []panelRow) {
	var metrics []int
	for m := range p.Data.Metrics {
		metrics = append(metrics, m)
	}
	now, earlier := p.series(metrics)
	now = now[:min(len(now), mostPanelSeries)]
	for _, series := range now {
		headings = append(headings, series.Name)
	}
	for b, bucket := range slices.Backward(p.buckets()) {
		row := panelRow{labels: []string{bucket.Label}, url: bucket.URL}
		for s, series := range now {
			var before *float64
			if earlier != nil {
				before = earlier[s].Values[b]
			}
			row.cells = append(row.cells, p.cell(s%len(metrics), series.Values[b], before, ""))
		}
		rows = append(rows, row)
	}
	return headings, rows
}

func (p Panel) omittedSeries() int {
	return max(0, len(p.leaves())*len(p.Data.Metrics)-mostPanelSeries)
}

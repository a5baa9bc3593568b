package views

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// charts makes one for each metric. A group has the same colour in all.
func (a Aggregate) charts() []Chart {
	s, found := a.Search, a.Series
	charts, buckets := make([]Chart, len(a.Request.Metrics)), a.chartBuckets()
	groups, legend := a.chartLegend()
	for m, text := range a.Request.Metrics {
		metric, _ := query.ParseMetric(text) // it has been answered
		chart := Chart{
			Title: shortName(text), From: found.From.In(s.Zone), To: found.To.In(s.Zone), Buckets: buckets,
			Series: slices.Clone(legend), Stacked: metric.Adds(), Links: templ.Attributes{"data-search": true},
		}
		for i, group := range groups {
			if chart.Series[i].Values = group.Points[m]; len(a.Request.By) == 0 {
				chart.Series[i].Name = chart.Title
			}
		}
		charts[m] = chart
	}
	return charts
}

func (a Aggregate) chartBuckets() []ChartBucket {
	found := a.Series
	buckets := make([]ChartBucket, len(found.Edges)-1)
	for i := range buckets {
		start := slices.MaxFunc([]time.Time{found.Edges[i], found.From}, time.Time.Compare)
		end := slices.MinFunc([]time.Time{found.Edges[i+1], found.To}, time.Time.Compare)
		buckets[i] = ChartBucket{
			Start: start, End: end, Label: a.Search.formatRange(start, end),
			URL: a.Search.with("view", linesView, "from", TimeParameter(start), "to", TimeParameter(end)),
		}
	}
	return buckets
}

// chartLegend names each group, and the rest, and links it to its lines.
func (a Aggregate) chartLegend() (groups []search.Series, legend []ChartSeries) {
	if groups = a.Series.Series; len(a.Request.By) == 0 {
		return groups, make([]ChartSeries, len(groups))
	}
	entry := func(name, colour string, filter syntax.Node) ChartSeries {
		return ChartSeries{Name: name, Colour: colour, URL: a.linesURL(filter), Parameters: url.Values{"filter": {syntax.Print(filter)}}.Encode()}
	}
	var filters []syntax.Node
	for _, group := range groups {
		var names []string
		for _, name := range a.Request.By {
			names = append(names, groupValueText(group.By[name]))
		}
		var colour string
		if level := group.By[record.Level]; len(group.By) == 1 && level != nil && slices.Contains(record.Levels(), level.Text) {
			colour = "level-" + level.Text
		}
		filter := a.Request.Filter(group.By)
		filters, legend = append(filters, filter), append(legend, entry(strings.Join(names, " · "), colour, filter))
	}
	if other := a.Series.Other; other != nil {
		return append(slices.Clip(groups), *other), append(legend, entry("(other)", ChartGrey, syntax.Not{Node: syntax.AnyOf(filters...)}))
	}
	return groups, legend
}

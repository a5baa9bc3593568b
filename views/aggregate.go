package views

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	asChart = "chart"
	// mostChartBuckets is as many as a wide screen can tell apart.
	mostChartBuckets   = 400
	mostChartSeries    = 20
	mostSuggestedNames = 1000
)

// Aggregate is what the aggregate tab asks for, and the answer.
type Aggregate struct {
	Search Search
	// Request has no Scope. It is read from the options metric, by, interval and top.
	Request  search.SeriesRequest
	OverTime bool

	// Series is the answer over time, and Groups the other. Both are empty if there is a Problem.
	Groups  search.Aggregation
	Series  search.TimeSeries
	Problem *fault.Error
	Fields  []search.FieldInfo
}

// NewAggregate reads the view's options.
func NewAggregate(s Search) Aggregate {
	given := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(s.Options[name]), func(text string) bool { return strings.TrimSpace(text) == "" })
	}
	a := Aggregate{Search: s, OverTime: s.Options.Get("show") == asChart}
	if a.Request.Metrics, a.Request.By = given("metric"), given("by"); len(a.Request.Metrics) == 0 {
		a.Request.Metrics = []string{"count"}
	}
	top, _ := strconv.Atoi(s.Options.Get("top"))
	top = max(top, 0)
	a.Request.Limit = min(cmp.Or(top, 100), search.MaxLimit)
	if a.OverTime {
		a.Request.Limit = min(cmp.Or(top, chartColours), mostChartSeries)
		if a.Request.Interval = s.Options.Get("interval"); a.Request.Interval != "" {
			a.Request.Buckets = mostChartBuckets
		}
	}
	return a
}

// formChoices are the options of a select, among which is the one that the address has.
func formChoices(chosen string, usual ...string) []string {
	if slices.Contains(usual, chosen) {
		return usual
	}
	return append(usual, chosen)
}

func (a Aggregate) topChoices() []string {
	if a.OverTime {
		return formChoices(strconv.Itoa(a.Request.Limit), "3", "5", "10")
	}
	return formChoices(strconv.Itoa(a.Request.Limit), "10", "100", "1000")
}

func (a Aggregate) intervalChoices() []string {
	length := a.Search.Result.To.Sub(a.Search.Result.From)
	fitting := slices.DeleteFunc(strings.Fields("1s 10s 30s 1m 5m 15m 30m 1h 3h 6h 12h 1d 7d 28d"), func(name string) bool {
		interval, _ := query.ParseDuration(name)
		return interval > length || length/interval >= mostChartBuckets
	})
	return formChoices(a.Request.Interval, append([]string{""}, fitting...)...)
}

// metricParts splits p99(duration_ms) for the form's two controls.
func metricParts(metric string) (function, field string) {
	function, field, _ = strings.Cut(strings.TrimSpace(metric), "(")
	return strings.ToLower(function), strings.TrimSuffix(field, ")")
}

func functionChoices(chosen string) []string {
	return formChoices(chosen, "count", "sum", "avg", "min", "max", "uniq", "p50", "p75", "p90", "p95", "p99", "p99.9")
}

// suggestedNames are fields as a metric or by names them. A table with thousands has its columns first.
func (a Aggregate) suggestedNames(onlyNumbers bool) (names []string) {
	for _, inMap := range []bool{false, true} {
		for _, field := range a.Fields {
			fits := !onlyNumbers || field.HoldsNumbers()
			if fits && (field.Storage == "map") == inMap && field.Name != record.Timestamp && len(names) < mostSuggestedNames {
				names = append(names, fieldParameter(field.Name))
			}
		}
	}
	slices.Sort(names)
	return names
}

// csvURL asks the API for just what is shown.
func (a Aggregate) csvURL() string {
	s, call := a.Search, "aggregate"
	s.Options = url.Values{"metric": a.Request.Metrics, "by": a.Request.By, "format": {"csv"}, "bom": {"true"}}
	if a.OverTime {
		call, s.Options["interval"] = "series", []string{a.Series.Interval}
	}
	s.Request.Limit, s.Request.Zone, s.Request.Cursor, s.Request.Order = a.Request.Limit, s.Zone.String(), "", ""
	return "/api/v1" + readURL(s.Request.Table, call) + "?" + s.parameters().Encode()
}

// sortURL puts a metric first, which is the one that ranks the groups.
func (a Aggregate) sortURL(metric int) string {
	all := a.Request.Metrics
	return a.Search.withAll("metric", slices.Concat(all[metric:metric+1], all[:metric], all[metric+1:]))
}

// linesURL leads to the lines that pass a filter.
func (a Aggregate) linesURL(filter syntax.Node) string {
	if _, all := filter.(syntax.All); all {
		return a.Search.with("view", linesView)
	}
	return a.Search.with("view", linesView, "filter", syntax.Print(filter))
}

func groupValueText(value *record.Value) string {
	if value == nil {
		return "(missing)"
	}
	return cmp.Or(shortName(value.String()), "(empty)")
}

// largest is the size of a metric's largest value, against which the table's bars are drawn.
func (a Aggregate) largest(metric int) (size float64) {
	for _, group := range a.Groups.Groups {
		if value := group.Values[metric]; value != nil {
			size = max(size, math.Abs(*value))
		}
	}
	return cmp.Or(size, 1)
}

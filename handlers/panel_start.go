package handlers

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// startKind gives a kind that has just been chosen what it needs to show something, and every list of groups a first row.
func startKind(values url.Values, fields []search.FieldInfo) {
	kind := models.PanelKind(cmp.Or(values.Get("kind"), string(models.HistogramPanel)))
	if was := values.Get("was"); was != string(kind) {
		if was != "" {
			values.Del("display")
		}
		values.Set("kind", string(kind))
		values.Set("was", string(kind))
		giveExample(values, kind, fields)
	}
	if kind.Aggregates() && views.Items(values, "metrics") == 0 {
		values.Set("metrics[0].metric", "count")
	}
	for i := range views.Items(values, "splits") {
		by := values.Get(views.ItemName("splits", i, "by"))
		if list := views.ItemName("splits", i, by); (by == views.ByQueries || by == views.ByRanges) && views.Items(values, list) == 0 {
			values.Set(views.ItemName(list, 0, ""), "")
		}
	}
}

func giveExample(values url.Values, kind models.PanelKind, fields []search.FieldInfo) {
	number := "duration_ms"
	numbers := slices.DeleteFunc(slices.Clone(fields), func(field search.FieldInfo) bool { return !field.HoldsNumbers() })
	if len(numbers) > 0 {
		number = numbers[max(0, slices.IndexFunc(numbers, func(field search.FieldInfo) bool { return dashboards.IsMeasure(field.Name) }))].Name
	}
	var example models.Panel
	switch kind {
	case models.TermsPanel:
		if values.Get("splits[0].field") == "" {
			example.Splits = []models.Split{{Field: record.Domain}}
		}
	case models.HitsPanel:
		example.Metrics = []models.PanelMetric{{Metric: "count"}}
	case models.UniqPanel:
		example.Metrics = []models.PanelMetric{{Metric: "uniq(host)"}}
	case models.PercentilesPanel:
		for _, name := range []string{"p50", "p95", "p99"} {
			example.Metrics = append(example.Metrics, models.PanelMetric{Metric: name + "(" + number + ")"})
		}
	case models.RangesPanel:
		example.Splits = []models.Split{{Field: number, Ranges: []models.NumberRange{{To: new(100.0)}, {From: new(100.0), To: new(1000.0)}, {From: new(1000.0)}}}}
	}
	given := panelValues(example)
	for _, list := range []string{"metrics", "splits"} {
		inList := func(name string, _ []string) bool { return strings.HasPrefix(name, list+"[") }
		if views.Items(given, list) > 0 {
			maps.DeleteFunc(values, inList)
		}
		for name, value := range given {
			if inList(name, value) {
				values[name] = value
			}
		}
	}
}

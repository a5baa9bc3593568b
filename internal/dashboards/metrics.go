package dashboards

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

// describeMetrics are a panel's metrics, each with a label, and with a unit if one is known.
func describeMetrics(panel models.Panel) []models.PanelMetric {
	metrics := slices.Clone(panel.Metrics)
	if len(metrics) == 0 {
		metrics = []models.PanelMetric{{Metric: "count"}}
	}
	for i := range metrics {
		m := &metrics[i]
		m.Metric = strings.TrimSpace(m.Metric)
		m.Label, m.Unit = cmp.Or(m.Label, labelOf(*m)), cmp.Or(m.Unit, unitOf(*m))
	}
	return metrics
}

func labelOf(m models.PanelMetric) string {
	label := m.Metric
	switch counts := fieldOf(m.Metric) == ""; {
	case counts && m.Query == "":
		label = "Lines"
	case counts:
		label = m.Query
	case m.Query != "":
		label += " of " + m.Query
	}
	return label + map[models.Transform]string{
		models.Rate: " a second", models.PartOfAll: ", share of all", models.Cumulative: ", so far", models.Difference: ", change",
	}[m.Transform]
}

func fieldOf(text string) string {
	metric, _ := query.ParseMetric(text)
	return metric.Field.Name
}

func unitOf(m models.PanelMetric) string {
	metric, _ := query.ParseMetric(m.Metric)
	switch {
	case m.Scale != 0 && m.Scale != 1:
		return ""
	case m.Transform == models.PartOfAll:
		return "ratio"
	case metric.NeedsNumbers():
		return unitInName(metric.Field.Name)
	}
	return ""
}

// unitInName reads the unit that a name such as duration_ms, latencyMs or body_bytes_sent states.
func unitInName(name string) string {
	var spaced strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 && name[i-1] >= 'a' && name[i-1] <= 'z' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case len(words) == 0 || slices.Contains(words, "per"):
		return ""
	case slices.Contains(words, "bytes"):
		return "bytes"
	}
	return map[string]string{
		"ns": "ns", "nanos": "ns", "us": "us", "micros": "us", "ms": "ms", "millis": "ms", "milliseconds": "ms",
		"sec": "s", "secs": "s", "seconds": "s", "percent": "percent",
	}[words[len(words)-1]]
}

// Title is a panel's own, or else says what it shows.
func Title(panel models.Panel) string {
	if panel.Title != "" || !panel.Kind.Aggregates() {
		return cmp.Or(panel.Title, map[models.PanelKind]string{models.TablePanel: cmp.Or(panel.Query, "Lines"), models.SQLPanel: "SQL"}[panel.Kind])
	}
	var labels, splits []string
	for _, metric := range describeMetrics(panel) {
		labels = append(labels, metric.Label)
	}
	for _, split := range panel.Splits {
		if name := cmp.Or(split.Label, split.Field); name != "" {
			splits = append(splits, name)
		}
	}
	title := strings.Join(labels, ", ")
	if len(splits) > 0 {
		title += " by " + strings.Join(splits, " and ")
	}
	if panel.Query != "" {
		title += " · " + panel.Query
	}
	return title
}

package dashboards

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

// The limits of a panel.
const (
	MaxMetrics = 20
	MaxSplits  = 8
	// MaxSize bounds the values of a split, and MaxGroups its queries or ranges.
	MaxSize   = 1000
	MaxGroups = 50
	// MaxLines and MaxColumns bound a table of lines.
	MaxLines   = 500
	MaxColumns = 50
	// MaxHeight is in rows of the grid.
	MaxHeight = 100
	// MaxMarkdownBytes bounds a panel of text.
	MaxMarkdownBytes = 32 << 10

	maxRow = 20_000
)

// CheckPanel finds what is wrong with a panel, whatever its board and its table.
func CheckPanel(p models.Panel, now time.Time) error {
	displays := p.Kind.Displays()
	switch {
	case !slices.Contains(models.PanelKinds(), p.Kind):
		return fault.InField("kind", "The kind must be %s.", oneOf(models.PanelKinds()))
	case p.Display != "" && displays == nil:
		return fault.InField("display", "A %s panel has only one display. Leave the key out.", p.Kind)
	case p.Display != "" && !slices.Contains(displays, p.Display):
		return fault.InField("display", "A %s panel is displayed as %s.", p.Kind, oneOf(displays))
	case len(p.Markdown) > MaxMarkdownBytes:
		return fault.InField("markdown", "A panel holds up to %d KiB of Markdown.", MaxMarkdownBytes>>10)
	case !slices.Contains([]string{"", "none", "percent"}, p.Stack):
		return fault.InField("stack", "The stack must be none or percent, or be left out.")
	case p.From == "" && p.To != "":
		return fault.InField("from", "A panel's own range needs a start.")
	case p.Kind == models.SQLPanel && strings.TrimSpace(p.SQL) == "":
		return fault.InField("sql", "Write the SELECT whose rows the panel shows.")
	case p.Limit < 0 || p.Limit > MaxLines:
		return fault.InField("limit", "A table shows from 1 to %d lines.", MaxLines)
	case len(p.Columns) > MaxColumns:
		return fault.InField("columns", "A table has at most %d columns.", MaxColumns)
	}
	if length, ok := query.ParseDuration(p.Interval); p.Interval != "" && (!ok || length < time.Millisecond || length > 3650*24*time.Hour) {
		return fault.InField("interval", "The interval %.40q is not a length of time such as 30s, 5m or 1d.", p.Interval)
	}
	return cmp.Or(checkKeys(p), checkLine("title", p.Title), checkPlace(p.Grid), checkQuery("query", p.Query, now), checkRange(p.From, p.To, now), checkAggregation(p, now))
}

// checkKeys refuses what the kind would ignore.
func checkKeys(p models.Panel) error {
	lines, overTime := p.Kind == models.TablePanel, p.Kind == models.HistogramPanel
	for _, key := range []struct {
		name        string
		set, wanted bool
	}{
		{"metrics", len(p.Metrics) > 0, p.Kind.Aggregates()}, {"splits", len(p.Splits) > 0, p.Kind.Aggregates()},
		{"interval", p.Interval != "", overTime}, {"stack", p.Stack != "", overTime || p.Kind == models.SQLPanel},
		{"columns", len(p.Columns) > 0, lines}, {"sort", p.Sort != "", lines}, {"ascending", p.Ascending, lines}, {"limit", p.Limit != 0, lines},
		{"query", p.Query != "", p.Kind != models.MarkdownPanel},
		{"sql", p.SQL != "", p.Kind == models.SQLPanel}, {"markdown", p.Markdown != "", p.Kind == models.MarkdownPanel},
	} {
		if key.set && !key.wanted {
			return fault.InField(key.name, "A %s panel has no %s. Leave the key out, or choose another kind.", p.Kind, key.name)
		}
	}
	return nil
}

func checkPlace(p models.Place) error {
	if p != (models.Place{}) && (min(p.X, p.Y) < 0 || min(p.W, p.H) < 1 || p.W > models.GridColumns || p.X > models.GridColumns-p.W || p.H > MaxHeight || p.Y > maxRow) {
		return fault.InField("grid", "A panel lies within the %d columns, and is from 1 to %d rows high.", models.GridColumns, MaxHeight)
	}
	return nil
}

func checkAggregation(p models.Panel, now time.Time) (err error) {
	switch {
	case len(p.Metrics) > MaxMetrics:
		return fault.InField("metrics", "A panel has at most %d metrics.", MaxMetrics)
	case len(p.Splits) > MaxSplits:
		return fault.InField("splits", "A panel has at most %d splits.", MaxSplits)
	case len(p.Metrics) == 0 && (p.Kind == models.PercentilesPanel || p.Kind == models.UniqPanel):
		return fault.InField("metrics", "Give the panel a metric, such as %s.", exampleMetric(p.Kind))
	case p.Kind == models.TermsPanel && len(p.Splits) == 0:
		return fault.InField("splits", "Name the field whose values the panel shows.")
	case p.Kind == models.RangesPanel && (len(p.Splits) == 0 || len(p.Splits[0].Ranges) == 0 && p.Splits[0].Step == 0):
		return fault.InField("splits", "Give the panel's first split a field, and its ranges or their step.")
	}
	for i, metric := range p.Metrics {
		err = cmp.Or(err, within(fmt.Sprintf("metrics[%d]", i), fmt.Sprint("Metric ", i+1), checkMetric(metric, p.Kind, now)))
	}
	for i, split := range p.Splits {
		err = cmp.Or(err, within(fmt.Sprintf("splits[%d]", i), fmt.Sprint("Split ", i+1), checkSplit(split, now)))
	}
	return err
}

// exampleMetric starts with the letter that all the kind's metrics do. It is empty for a kind that takes any.
func exampleMetric(kind models.PanelKind) string {
	return map[models.PanelKind]string{models.HitsPanel: "count", models.PercentilesPanel: "p99(duration_ms)", models.UniqPanel: "uniq(host)"}[kind]
}

func checkMetric(m models.PanelMetric, kind models.PanelKind, now time.Time) error {
	if _, err := query.ParseMetric(m.Metric); err != nil {
		return err
	}
	transforms := []models.Transform{models.Rate, models.PartOfAll}
	if kind == models.HistogramPanel {
		transforms = append(transforms, models.Cumulative, models.Difference)
	}
	switch example := exampleMetric(kind); {
	case example != "" && !strings.HasPrefix(strings.ToLower(strings.TrimSpace(m.Metric)), example[:1]):
		return fault.InField("metric", "A %s panel has only metrics such as %s. A stats panel can have any.", kind, example)
	case m.Transform != "" && !slices.Contains(transforms, m.Transform):
		return fault.InField("transform", "In a %s panel, the transform must be %s.", kind, oneOf(transforms))
	case m.Transform == models.PartOfAll && strings.TrimSpace(m.Query) == "":
		return fault.InField("query", "A share needs the query whose part of the whole it shows, such as level:error.")
	case !finite(m.Scale):
		return fault.InField("scale", "The scale must be a number.")
	}
	return cmp.Or(checkLine("label", m.Label), checkLine("unit", m.Unit), checkQuery("query", m.Query, now))
}

func checkSplit(s models.Split, now time.Time) (err error) {
	byQueries, byRanges := len(s.Queries) > 0, len(s.Ranges) > 0
	switch {
	case byQueries == (strings.TrimSpace(s.Field) != "") || byQueries && (byRanges || s.Step != 0):
		return fault.InField("field", "Split either by a field, or by queries.")
	case byRanges && s.Step != 0:
		return fault.InField("step", "Give either the ranges, or their step.")
	case s.Step < 0 || !finite(s.Step):
		return fault.InField("step", "The step must be a number above 0.")
	case len(s.Queries) > MaxGroups || len(s.Ranges) > MaxGroups:
		return fault.InField("queries", "A split has at most %d queries or ranges.", MaxGroups)
	case s.Size < 0 || s.Size > MaxSize:
		return fault.InField("size", "The size must be from 1 to %d.", MaxSize)
	}
	if _, err := query.ParseMetric(s.OrderBy); err != nil && s.OrderBy != "" && s.OrderBy != models.ByKey {
		return fault.InField("order_by", "Order by %s, or by a metric such as count or avg(duration_ms).", models.ByKey)
	}
	for i, named := range s.Queries {
		err = cmp.Or(err, within(fmt.Sprintf("queries[%d]", i), fmt.Sprint("Query ", i+1), cmp.Or(checkLine("label", named.Label), checkQuery("query", named.Query, now))))
	}
	for _, r := range s.Ranges {
		if r.From != nil && !finite(*r.From) || r.To != nil && !finite(*r.To) || r.From != nil && r.To != nil && *r.From > *r.To {
			return fault.InField("ranges", "A range goes from a lower number to a higher one.")
		}
		err = cmp.Or(err, checkLine("label", r.Label))
	}
	return cmp.Or(err, checkLine("field", s.Field), checkLine("label", s.Label))
}

func finite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

func oneOf[T ~string](choices []T) string {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return english.WordSeries(words, "or")
}

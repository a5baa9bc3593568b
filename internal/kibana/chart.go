package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// chart is a panel in the making. Each of Kibana's editors is read into these.
type chart struct {
	models.Panel
	index  string
	filter syntax.Node
	// overTime says that it has time buckets.
	overTime bool
	// lost are the reasons for which metrics were left out, and latest the fields whose last values those showed.
	lost   []error
	latest []string
}

func (ch *chart) narrow(nodes ...syntax.Node) {
	if ch.filter == nil {
		ch.filter = syntax.All{}
	}
	ch.filter = syntax.AllOf(append([]syntax.Node{ch.filter}, nodes...)...)
}

// lastOfText is the error for the newest value of a field that is no number.
type lastOfText struct{ field string }

func (e lastOfText) Error() string {
	return "a metric cannot be the last value of " + e.field + ", which is no number"
}

// addMetrics keeps the rest of a chart when one of its metrics has no equal.
func (ch *chart) addMetrics(label string, metrics []models.PanelMetric, err error) {
	if last, ok := errors.AsType[lastOfText](err); ok {
		ch.latest = append(ch.latest, last.field)
	}
	if err != nil {
		ch.lost = append(ch.lost, fmt.Errorf("%.80q is left out: %w", label, err))
		return
	}
	for _, metric := range metrics {
		if len(metrics) == 1 {
			metric.Label = line(label)
		}
		ch.Metrics = append(ch.Metrics, metric)
	}
}

func (c *conversion) addTime(ch *chart, timeField, interval string) error {
	if ch.overTime {
		return errors.New("it has two time axes")
	}
	c.timeField(timeField)
	ch.overTime, ch.Interval = true, c.interval(interval)
	return nil
}

// finish chooses the kind by what the chart asks, and not by how it was drawn.
func (c *conversion) finish(ch chart) (_ chart, err error) {
	if ch.Kind == "" && len(ch.Metrics) == 0 && len(ch.latest) > 0 {
		ch = c.newestLines(ch)
	}
	if ch.Kind == "" {
		if len(ch.Metrics) == 0 {
			return ch, cmp.Or(append(ch.lost, errors.New("it has no metric"))...)
		}
		for _, reason := range ch.lost {
			c.Note("%s", sentence(reason))
		}
		if len(ch.Splits) > dashboards.MaxSplits {
			c.Note("Only the first %d of its %d splits are kept, so each number covers more lines.", dashboards.MaxSplits, len(ch.Splits))
			ch.Splits = ch.Splits[:dashboards.MaxSplits]
		}
		if ch.Kind = ch.kind(); !ch.overTime {
			ch.Stack = ""
		}
	}
	if !slices.Contains(ch.Kind.Displays(), ch.Display) {
		ch.Display = ""
	}
	ch.Query, err = esquery.Text(ch.filter)
	return ch, err
}

func (c *conversion) newestLines(ch chart) chart {
	lines := chart{Panel: models.Panel{Kind: models.TablePanel, Limit: 1}, index: ch.index, filter: ch.filter}
	for _, split := range ch.Splits {
		if lines.Limit = 0; split.Field != "" {
			lines.Columns = append(lines.Columns, split.Field)
		}
	}
	var has []syntax.Node
	for _, name := range ch.latest {
		if test, err := esquery.Exists(name); err == nil {
			has, lines.Columns = append(has, test), append(lines.Columns, field(name))
		}
	}
	lines.narrow(esquery.AnyOf(has...))
	c.Note("It lists the newest lines that have %s, in place of the last value of each. Filters on single columns do not apply.", strings.Join(ch.latest, " or "))
	return lines
}

func (ch *chart) kind() models.PanelKind {
	all := func(start string) bool {
		return !slices.ContainsFunc(ch.Metrics, func(m models.PanelMetric) bool { return !strings.HasPrefix(m.Metric, start) })
	}
	switch split := append(slices.Clip(ch.Splits), models.Split{})[0]; {
	case ch.overTime:
		return models.HistogramPanel
	case len(split.Ranges) > 0 || split.Step > 0:
		return models.RangesPanel
	case all("count") && split.Field == "":
		return models.HitsPanel
	case len(ch.Splits) > 0:
		return models.TermsPanel
	case all("uniq"):
		return models.UniqPanel
	case all("p"):
		return models.PercentilesPanel
	}
	return models.StatsPanel
}

// merged joins the layers or series that one panel can show with the same numbers.
func merged(charts []chart) (panels []chart) {
	for _, ch := range charts {
		at := slices.IndexFunc(panels, ch.fits)
		if at < 0 {
			panels = append(panels, ch)
			continue
		}
		into := &panels[at]
		if !reflect.DeepEqual(into.filter, ch.filter) {
			into.filterEachMetric()
			ch.filterEachMetric()
		}
		into.Metrics, into.lost, into.latest = append(into.Metrics, ch.Metrics...), append(into.lost, ch.lost...), append(into.latest, ch.latest...)
	}
	return panels
}

// fits is false where the first metric or the filter decides which groups there are, or what a share is of.
func (ch *chart) fits(other chart) bool {
	metrics := slices.Concat(ch.Metrics, other.Metrics)
	return ch.index == other.index && ch.overTime == other.overTime && ch.Interval == other.Interval && len(ch.Splits)+len(other.Splits) == 0 &&
		len(metrics) <= dashboards.MaxMetrics && !slices.ContainsFunc(metrics, func(m models.PanelMetric) bool { return m.Transform == models.PartOfAll })
}

func (ch *chart) filterEachMetric() {
	ch.narrow()
	for i := range ch.Metrics {
		ch.Metrics[i].Query = both(syntax.Print(ch.filter), ch.Metrics[i].Query)
	}
	ch.filter = syntax.All{}
}

// both joins two searches that were printed from trees.
func both(a, b string) string {
	if a == "" || a == "*" || a == b {
		return b
	} else if b == "" {
		return a
	}
	joined := "(" + a + ") (" + b + ")"
	if tree, err := syntax.Parse(joined); err == nil {
		return syntax.Print(tree)
	}
	return joined // the panel's check says what is wrong
}

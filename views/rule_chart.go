package views

import (
	"cmp"
	"slices"
	"time"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// RuleRange is how far back a rule's chart reaches.
type RuleRange struct{ name, length string }

func ruleRanges() []RuleRange { return []RuleRange{{"day", "1d"}, {"week", "7d"}, {"month", "30d"}} }

// RuleRangeNamed is the last day, unless name is week or month.
func RuleRangeNamed(name string) RuleRange {
	return ruleRanges()[max(0, slices.IndexFunc(ruleRanges(), func(r RuleRange) bool { return r.name == name }))]
}

// Period ends now.
func (r RuleRange) Period() alerting.Period { return alerting.Period{From: "now-" + r.length} }

// RuleChart is a rule's values in the past.
type RuleChart struct {
	AlertClock
	Definition models.AlertDefinition
	Range      RuleRange
	Backtest   alerting.Backtest
}

// covered names the time that there are values for, which is less than the Range for a young table.
func (r RuleChart) covered() string {
	length, _ := query.ParseDuration(r.Range.length)
	if r.Now.Sub(r.Backtest.From) < length*9/10 {
		return "since " + r.at(r.Backtest.From)
	}
	return "in the last " + r.Range.name
}

func (r RuleChart) verdict() string {
	switch fired := r.Backtest.Fired; {
	case r.Backtest.Windows == 0:
		return "The table is too new for a window to have ended"
	case fired == 0:
		return "It would not have fired " + r.covered()
	case fired == 1:
		return "It would have fired once " + r.covered()
	default:
		return "It would have fired " + comma(fired) + " times " + r.covered()
	}
}

// chart shades the times of some firings. If linked, a click leads to the lines of that time.
func (r RuleChart) chart(firings []alerting.Firing, linked bool) Chart {
	d, times := r.Definition, r.Backtest.Times
	window, _ := query.ParseDuration(d.Window)
	step, _ := query.ParseDuration(d.Every)
	if len(times) > 1 {
		step = times[1].Sub(times[0])
	}
	title := measureName(d)
	chart := Chart{Title: shortName(title) + " over " + d.Window, From: times[0].In(r.Zone), To: times[len(times)-1].Add(step).In(r.Zone)}
	lines := ruleLines(d)
	for _, at := range times {
		bucket := ChartBucket{Start: at, End: at.Add(step), Label: r.between(at, at.Add(step))}
		if linked {
			bucket.URL = lines.between(at.Add(-window), bucket.End)
		}
		chart.Buckets = append(chart.Buckets, bucket)
	}
	for _, series := range r.Backtest.Series {
		chart.Series = append(chart.Series, ChartSeries{Name: visible(cmp.Or(series.Group, title)), Values: series.Values})
	}
	if d.Kind != alerting.Absence {
		chart.Thresholds = []ChartThreshold{{*d.Threshold, "fires " + d.Op + " " + plainNumber(*d.Threshold)}}
	}
	if recovery := d.RecoveryThreshold; recovery != nil && *recovery != *d.Threshold {
		chart.Thresholds = append(chart.Thresholds, ChartThreshold{*recovery, "recovers past " + plainNumber(*recovery)})
	}
	chart.Spans = r.spans(firings, chart.To, chart.To.Sub(chart.From)/200)
	return chart
}

// spans join the firings that overlap, which come newest first, and are wide enough to be seen.
func (r RuleChart) spans(firings []alerting.Firing, end time.Time, least time.Duration) (spans []ChartSpan) {
	later := func(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
	for _, firing := range slices.Backward(firings) {
		from := slices.MinFunc([]time.Time{firing.StartsAt, end.Add(-least)}, time.Time.Compare)
		to := later(cmp.Or(firing.EndsAt, end), from.Add(least))
		if last := len(spans) - 1; last >= 0 && !from.After(spans[last].To) {
			spans[last].To = later(spans[last].To, to)
		} else {
			spans = append(spans, ChartSpan{From: from, To: to, Label: "Firing from " + r.at(firing.StartsAt), Tone: ErrorTone})
		}
	}
	return spans
}

func ruleLines(d models.AlertDefinition) Search {
	return Search{Request: search.Request{Scope: search.Scope{Table: d.Table, Query: d.Query}}}
}

func measureName(d models.AlertDefinition) string {
	return cmp.Or(map[string]string{alerting.Ratio: "ratio", alerting.Change: "change in %"}[d.Kind], d.Metric)
}

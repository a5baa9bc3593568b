package alerting

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

// The kinds of rule.
const (
	Threshold = "threshold"
	Ratio     = "ratio"
	Change    = "change"
	Absence   = "absence"
)

// What a window without data means.
const (
	noDataResolves = "resolve"
	noDataKeeps    = "keep"
	noDataFires    = "fire"
)

const (
	byArrival = "arrival"
	byEvent   = "event"

	maxDescription = 2000
)

// Severities lists those of rules, the gravest first.
func Severities() []string { return []string{"critical", "error", "warning", "info"} }

// Complete returns a definition with its defaults filled in, and without the keys that its kind does not use.
func Complete(d models.AlertDefinition) models.AlertDefinition {
	for _, text := range []*string{&d.Table, &d.Query, &d.TotalQuery, &d.Metric, &d.Op, &d.Description, &d.Runbook} {
		*text = strings.TrimSpace(*text)
	}
	for _, word := range []*string{&d.Kind, &d.NoData, &d.Time, &d.Severity, &d.CompareTo, &d.Window, &d.Every, &d.For, &d.ForgetAfter, &d.Lateness, &d.Delay, &d.Repeat} {
		*word = strings.ToLower(strings.TrimSpace(*word))
	}
	fields := []string{}
	for _, name := range d.By {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	d = completeKind(d)
	d.By, d.Metric, d.Window, d.Op = fields, cmp.Or(d.Metric, "count"), cmp.Or(d.Window, "5m"), cmp.Or(d.Op, ">")
	if window, ok := query.ParseDuration(d.Window); ok && window < time.Minute {
		d.Every = cmp.Or(d.Every, d.Window)
	}
	d.Every, d.NoData, d.Severity = cmp.Or(d.Every, "1m"), cmp.Or(d.NoData, noDataResolves), cmp.Or(d.Severity, "error")
	if d.ForgetAfter = cmp.Or(d.ForgetAfter, "1d"); len(d.By) == 0 {
		d.ForgetAfter = ""
	}
	if d.Time == "" && d.Delay != "" {
		d.Time = byEvent
	}
	if d.Time = cmp.Or(d.Time, byArrival); d.Time == byEvent {
		d.Lateness, d.Delay = "", cmp.Or(d.Delay, "1m")
	} else {
		d.Lateness, d.Delay = cmp.Or(d.Lateness, "15m"), ""
	}
	if len(d.Labels) == 0 {
		d.Labels = nil
	}
	return d
}

func completeKind(d models.AlertDefinition) models.AlertDefinition {
	switch {
	case d.Kind != "":
	case d.TotalQuery != "":
		d.Kind = Ratio
	case d.CompareTo != "":
		d.Kind = Change
	default:
		d.Kind = Threshold
	}
	if d.Kind != Ratio {
		d.TotalQuery = ""
	}
	if d.CompareTo = cmp.Or(d.CompareTo, "1d"); d.Kind != Change {
		d.CompareTo = ""
	}
	if d.Kind == Absence {
		d.Metric, d.Op, d.Threshold, d.RecoveryThreshold, d.NoData = "count", "<", new(1.0), nil, noDataResolves
	}
	return d
}

// CheckPatch refuses a change to a key that the rule does not use, which Complete would drop without a word.
func CheckPatch(before, after models.AlertDefinition) error {
	kept := Complete(after)
	for _, key := range []struct{ name, before, after, kept, needs string }{
		{"total_query", before.TotalQuery, after.TotalQuery, kept.TotalQuery, `"kind": "ratio"`},
		{"compare_to", before.CompareTo, after.CompareTo, kept.CompareTo, `"kind": "change"`},
		{"delay", before.Delay, after.Delay, kept.Delay, `"time": "event"`},
		{"lateness", before.Lateness, after.Lateness, kept.Lateness, `"time": "arrival"`},
	} {
		if key.after != key.before && strings.TrimSpace(key.after) != "" && key.kept == "" {
			return fault.InField(key.name, "This rule does not use %s. Give it together with %s.", key.name, key.needs)
		}
	}
	return nil
}

// checkWords finds the mistakes in the keys that compile does not read.
func checkWords(d models.AlertDefinition) error {
	link, err := url.Parse(d.Runbook)
	switch {
	case d.Table == "":
		return fault.InField("table", "Name the table that the rule reads.")
	case d.Runbook != "" && (err != nil || link.Host == "" || link.Scheme != "http" && link.Scheme != "https" || len(d.Runbook) > maxDescription):
		return fault.InField("runbook", "The runbook must be a link that starts with https:// or http://.")
	case len(d.Description) > maxDescription:
		return fault.InField("description", "The description is over %d bytes. Put the rest in the runbook.", maxDescription)
	}
	return cmp.Or(
		oneOf("kind", d.Kind, Threshold, Ratio, Change, Absence),
		oneOf("op", d.Op, ">", ">=", "<", "<="),
		oneOf("no_data", d.NoData, noDataResolves, noDataKeeps, noDataFires),
		oneOf("time", d.Time, byArrival, byEvent),
		oneOf("severity", d.Severity, Severities()...),
		checkLabels(d),
	)
}

func oneOf(key, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	last := len(choices) - 1
	return fault.InField(key, "The %s must be %s or %s, and %.40q is not.", key, strings.Join(choices[:last], ", "), choices[last], value)
}

package handlers

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/fault"
)

// ruleTexts are the editor's inputs that hold a key as it is.
func ruleTexts(s *alerting.Spec) map[string]*string {
	return map[string]*string{
		"name": &s.Name, "team": &s.Team, "table": &s.Table, "kind": &s.Kind, "query": &s.Query, "total_query": &s.TotalQuery, "compare_to": &s.CompareTo,
		"metric": &s.Metric, "window": &s.Window, "every": &s.Every, "op": &s.Op, "for": &s.For, "no_data": &s.NoData, "forget_after": &s.ForgetAfter,
		"time": &s.Time, "lateness": &s.Lateness, "delay": &s.Delay, "severity": &s.Severity, "description": &s.Description, "runbook": &s.Runbook, "repeat": &s.Repeat,
	}
}

// ruleValues fills the editor. What has its default stays blank, and shows that as its placeholder.
func ruleValues(spec alerting.Spec) url.Values {
	spec.AlertDefinition = alerting.Brief(spec.AlertDefinition)
	values := url.Values{"by": spec.By, "channels": spec.Channels, "version": {strconv.FormatInt(spec.Version, 10)}, "paused": {strconv.FormatBool(spec.Paused)}}
	for name, text := range ruleTexts(&spec) {
		values.Set(name, *text)
	}
	for name, number := range map[string]*float64{"threshold": spec.Threshold, "recovery_threshold": spec.RecoveryThreshold} {
		if number != nil {
			values.Set(name, strconv.FormatFloat(*number, 'f', -1, 64))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Labels)) {
		values.Add("labels", name+"="+spec.Labels[name])
	}
	return values
}

// typedRule reads the editor, or a link to it. The Spec is whole even when there is an error.
func typedRule(values url.Values) (spec alerting.Spec, err error) {
	spec = alerting.Spec{Channels: values["channels"], Paused: values.Get("paused") == "true", Version: parseID(values.Get("version"))}
	for name, text := range ruleTexts(&spec) {
		*text = strings.ReplaceAll(values.Get(name), "\r\n", "\n")
	}
	spec.By = values["by"]
	if spec.Labels, err = typedLabels(strings.Join(values["labels"], "\n")); spec.Kind == alerting.Absence {
		return spec, err
	}
	return spec, cmp.Or(typedNumber(values, "threshold", &spec.Threshold), typedNumber(values, "recovery_threshold", &spec.RecoveryThreshold), err)
}

func typedNumber(values url.Values, name string, into **float64) error {
	text := strings.TrimSpace(values.Get(name))
	if text == "" {
		return nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fault.InField(name, "Give a plain number, such as 1500 or 0.05. %.40q is not one.", text)
	}
	*into = &number
	return nil
}

func typedLabels(text string) (map[string]string, error) {
	labels := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, found := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		switch _, twice := labels[name]; {
		case !found && name != "":
			return nil, fault.InField("labels", "Write each label on a line of its own, as name=value. %.40q has no value.", name)
		case twice:
			return nil, fault.InField("labels", "The label %.40q is there twice.", name)
		case found:
			labels[name] = strings.TrimSpace(value)
		}
	}
	return labels, nil
}

package manifest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/logbay/logbay/alerting"
)

const alertsKey = "alerts"

// Alert is an alert rule. A key that is left out has its default.
type Alert struct {
	alerting.Spec `yaml:",inline"`

	// id is that of a rule that exists.
	id int64
}

func readAlerts(ctx context.Context, o owner, file *File) error {
	rules, err := o.Alerts.List(ctx, o.who, o.team)
	for _, rule := range rules {
		rule.AlertDefinition = alerting.Brief(rule.AlertDefinition)
		file.Alerts = append(file.Alerts, Alert{rule.Spec, rule.ID})
	}
	return err
}

func (a Alert) key() string { return foldName(strings.TrimSpace(a.Name)) }

// foldName does as the records do, which fold only ASCII letters.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// settings are the keys that have a value, as JSON.
func (a Alert) settings() (settings map[string]json.RawMessage, err error) {
	spec := alerting.Spec{Name: strings.TrimSpace(a.Name), AlertDefinition: alerting.Complete(a.AlertDefinition), Paused: a.Paused}
	for _, name := range a.Channels {
		spec.Channels = append(spec.Channels, foldName(name))
	}
	spec.Channels = append([]string{}, slices.Compact(slices.Sorted(slices.Values(spec.Channels)))...)
	return settingsOf(spec)
}

func settingsOf(object any) (settings map[string]json.RawMessage, err error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(text.String()), &settings)
	return settings, err
}

func (a Alert) changesFrom(present Alert) (changes []string, err error) {
	was, err := present.settings()
	if err != nil {
		return nil, err
	}
	now, err := a.settings()
	return settingChanges(was, now), err
}

func settingChanges(was, now map[string]json.RawMessage) (changes []string) {
	either := maps.Clone(was)
	maps.Copy(either, now)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if before, after := string(was[key]), string(now[key]); before != after {
			changes = append(changes, fmt.Sprintf("%s: %s → %s", key, cmp.Or(before, "none"), cmp.Or(after, "none")))
		}
	}
	return changes
}

func planAlerts(ctx context.Context, p *planner) error {
	present, listed := map[string]Alert{}, map[string]int{}
	for _, alert := range p.present.Alerts {
		present[alert.key()] = alert
	}
	for i, alert := range p.wanted.Alerts {
		path := item(alertsKey, i)
		if line := listed[alert.key()]; line != 0 && alert.key() != "" {
			p.refuse(join(path, "name"), "The rule %.100q is already on line %d.", alert.Name, line)
		} else if err := p.blame(path, planAlert(ctx, p, path, alert, present[alert.key()])); err != nil {
			return err
		}
		listed[alert.key()] = p.lines[path]
	}
	for _, alert := range p.present.Alerts {
		if listed[alert.key()] == 0 {
			planUnlistedAlert(p, alert)
		}
	}
	return nil
}

// planAlert takes a zero present for a new rule.
func planAlert(ctx context.Context, p *planner, path string, alert, present Alert) error {
	spec := alert.Spec
	spec.Team, spec.Version = p.team, present.Version
	if err := alerting.Check(spec); err != nil {
		return err
	}
	for _, channel := range spec.Channels {
		if !p.willHaveChannel(channel) {
			p.refuse(join(path, "channels"), "The team would have no channel %.100q. Check the name, or add it under channels.", channel)
		}
	}
	table := strings.TrimSpace(spec.Table)
	if p.prune && p.present.table(table) != nil && p.wanted.table(table) == nil {
		p.refuse(join(path, "table"), "Pruning would drop this table. Add it under tables, or take the rule out.")
	}
	change := Change{Verb: Update, Kind: "alert", Name: strings.TrimSpace(spec.Name)}
	var err error
	if change.Details, err = alert.changesFrom(present); err != nil || len(change.Details) == 0 {
		return err
	}
	// A rule whose table has gone can still be paused.
	untried := p.present.table(table) == nil && (p.wanted.table(table) != nil || spec.Paused && table == present.Table)
	preview, err := p.Alerts.Preview(ctx, p.who, spec, !untried)
	if present.id == 0 {
		change.Verb, change.Details = Create, []string{preview.Condition}
	}
	for _, warning := range preview.Warnings {
		change.Details = append(change.Details, "warning: "+warning)
	}
	change.apply = func(ctx context.Context) (_ []string, err error) {
		if present.id == 0 {
			_, err = p.Alerts.Create(ctx, p.who, spec)
		} else {
			_, err = p.Alerts.Update(ctx, p.who, present.id, spec)
		}
		return nil, err
	}
	p.add(change)
	return err
}

// planUnlistedAlert spares the rules from a file that does not mention any, as nobody would notice their silence.
func planUnlistedAlert(p *planner, alert Alert) {
	if p.prune && p.has(alertsKey) {
		p.add(Change{
			Verb: Delete, Kind: "alert", Name: alert.Name, Details: []string{"with its history"},
			apply: func(ctx context.Context) ([]string, error) { return nil, p.Alerts.Delete(ctx, p.who, alert.id) },
		})
		return
	}
	if p.has(alertsKey) {
		p.notes = append(p.notes, fmt.Sprintf("Alert rule %s is not in the file, and stays as it is. Pruning would delete it.", alert.Name))
	}
	for _, channel := range alert.Channels {
		if !p.willHaveChannel(channel) {
			p.refuse("channels", "Pruning would delete the channel %s, which the alert rule %q notifies. Add the channel, or list the team's rules under alerts.", channel, alert.Name)
		}
	}
}

// readersDetail warns that dropping a table breaks the rules that read it.
func readersDetail(ctx context.Context, p *planner, table string) ([]string, error) {
	readers, err := p.Alerts.ReadersOf(ctx, p.who, table)
	if count := readers.Own + readers.Others; count > 0 {
		return []string{"warning: it is read by " + english.Plural(count, "alert rule", "")}, err
	}
	return nil, err
}

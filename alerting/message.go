package alerting

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/search"
)

const (
	sampleLines = 3
	// sampleTime bounds the search for sample lines. A message without them is better than a late one.
	sampleTime = 5 * time.Second
)

// gatherSamples adds lines to the alerts that fire, the newest message's first.
func (a *announcer) gatherSamples(ctx context.Context, logs *search.Service) {
	ctx, cancel := context.WithTimeout(ctx, sampleTime)
	defer cancel()
	for _, each := range slices.Backward(a.notices) {
		byWindow := map[int64][]*item{}
		for i := range each.items {
			if it := &each.items[i]; it.State.At != 0 && it.State.EmptySince == 0 && it.endsAt == 0 && it.samples == nil {
				byWindow[it.State.At] = append(byWindow[it.State.At], it)
			}
		}
		for end, items := range byWindow {
			a.addSamples(ctx, logs, end, items)
		}
	}
}

func (a *announcer) addSamples(ctx context.Context, logs *search.Service, end int64, items []*item) {
	inquiry := query.Inquiry{By: a.fields, Lines: sampleLines, Metric: a.metric, SmallestFirst: a.firesLow()}
	for _, it := range items {
		inquiry.Groups = append(inquiry.Groups, it.State.By)
	}
	testimonies, _ := logs.Inquire(ctx, a.reader(), a.scope(a.Query, end, end), inquiry) // the message goes out regardless
	for _, testimony := range testimonies {
		if at := slices.IndexFunc(items, func(it *item) bool { return slices.Equal(it.State.By, testimony.By) }); at >= 0 {
			for _, line := range testimony.Lines {
				items[at].samples = append(items[at].samples, a.sample(line))
			}
		}
	}
}

// messages are a notice's, by channel.
func (a *announcer) messages(n notice) map[int64]notify.Message {
	rule := notify.Rule{ID: a.rule.ID, Name: a.rule.Name, Team: a.rule.Team.Name, Severity: a.Severity, URL: a.baseURL + RulePath(a.rule.ID), Runbook: a.Runbook}
	messages := map[int64]notify.Message{}
	for _, it := range n.items {
		alert := notify.Alert{
			Fingerprint: it.Fingerprint, Labels: it.State.Labels, Group: a.groupName(it.State.By), Value: plain(it.State.Value),
			Summary: a.account(it.event), Samples: it.samples, StartsAt: unixTime(it.State.Since), EndsAt: unixTime(it.endsAt),
			SilenceURL: a.baseURL + SilencePath(a.rule.ID, it.Fingerprint),
		}
		if path := a.pathOf(it.event); path != "" {
			alert.LinesURL = a.baseURL + path
		}
		for _, channel := range it.channels {
			messages[channel] = notify.Message{Rule: rule, Note: strings.TrimSpace(a.Description + " " + strings.TrimSpace(n.note)), Alerts: append(messages[channel].Alerts, alert)}
		}
	}
	return messages
}

func (p *plan) account(e event) string {
	if e.reason != "" {
		return e.reason
	}
	return p.summary(e.AlertGroup)
}

// pathOf leads to the lines behind an event's value. It is empty for the alert of a rule that fails.
func (p *plan) pathOf(e event) string {
	if e.State.At == 0 {
		return ""
	}
	return p.linesPath(e.State.By, e.State.At)
}

// RulePath is the address of a rule's page.
func RulePath(id int64) string { return fmt.Sprint("/alerts/", id) }

// SilencePath is the address of the form that silences one alert. It carries no text from log lines.
func SilencePath(ruleID int64, fingerprint string) string {
	return fmt.Sprintf("/silences/new?alert=%d&group=%s", ruleID, fingerprint)
}

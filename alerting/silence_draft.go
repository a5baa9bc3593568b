package alerting

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/models"
)

// SilenceDraft is the start of a silence for one of a rule's alerts, or for all.
type SilenceDraft struct {
	Rule     Rule
	Matchers []models.Matcher
	// Alert is set if that alert is active, and Past if it has resolved. With neither, the whole rule is matched.
	Alert *Alert
	Past  *Firing
}

// DraftSilence finds the matchers for the group with a fingerprint. It changes nothing.
func (s *Service) DraftSilence(ctx context.Context, who access.Principal, ruleID int64, fingerprint string) (d SilenceDraft, err error) {
	if d.Rule, err = s.Get(ctx, who, ruleID); err != nil {
		return d, err
	}
	active, err := s.Alerts(ctx, who, AlertsRequest{Rule: ruleID})
	if err != nil {
		return d, err
	}
	// An alert keeps the name under which it fired.
	names := []string{d.Rule.Name}
	for _, alert := range active {
		if alert.Fingerprint == fingerprint {
			d.Alert = &alert
			d.Matchers = append([]models.Matcher{matchAny(nameLabel, d.Rule.Name, alert.Labels[nameLabel])}, groupMatchers(d.Rule.By, alert.Labels)...)
			return d, nil
		}
		names = append(names, alert.Labels[nameLabel])
	}
	if d.Matchers = []models.Matcher{matchAny(nameLabel, names...)}; fingerprint == "" {
		return d, nil
	}
	past, err := s.History(ctx, who, ruleID, HistoryRequest{Period{From: "0"}, fingerprint})
	if len(past) > 0 && len(past[0].Labels) > 0 { // an erasure leaves none
		d.Past, d.Matchers = &past[0], append(d.Matchers, groupMatchers(d.Rule.By, past[0].Labels)...)
	}
	return d, err
}

// groupMatchers match a field that the group lacks as empty, or they would cover the other groups too.
func groupMatchers(by []string, labels map[string]string) (matchers []models.Matcher) {
	if problem := labels[problemLabel]; problem != "" {
		return []models.Matcher{matchAny(problemLabel, problem)}
	}
	for _, field := range by {
		matchers = append(matchers, matchAny(fieldLabel(field), labels[fieldLabel(field)]))
	}
	return matchers
}

// matchAny spells out the characters that a form's input would drop.
func matchAny(label string, values ...string) models.Matcher {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	if len(values) == 1 && !strings.ContainsAny(values[0], "\r\n\x00") {
		return models.Matcher{Label: label, Op: "=", Value: values[0]}
	}
	for i := range values {
		values[i] = strings.NewReplacer("\r", `\r`, "\n", `\n`, "\x00", `\x00`).Replace(regexp.QuoteMeta(values[i]))
	}
	return models.Matcher{Label: label, Op: "=~", Value: strings.Join(values, "|")}
}

// PreviewSilence lists the active alerts that a request's matchers cover, whatever its times.
func (s *Service) PreviewSilence(ctx context.Context, who access.Principal, req SilenceRequest) ([]Alert, error) {
	alerts, err := s.Alerts(ctx, who, AlertsRequest{Team: req.Team})
	if err != nil {
		return nil, err
	}
	draft, err := SilenceRequest{Matchers: req.Matchers, Duration: "1h"}.silence(s.cfg.Now())
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(alerts, func(alert Alert) bool { return !draft.matches(alert.Labels) }), nil
}

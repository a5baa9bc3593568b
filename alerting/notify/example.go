package notify

import "time"

// Examples are the firing and the resolution of an alert that only tries a channel out.
func Examples(team, url, fingerprint string, now time.Time) [2]Message {
	rule := Rule{Name: "Test from Logbay", Team: team, Severity: "info", URL: url}
	firing := Alert{
		Fingerprint: fingerprint, Labels: map[string]string{"alertname": rule.Name, "team": team, "severity": rule.Severity, "host": "example"},
		Group: "host=example", Value: "1", Summary: "This is a test of the channel. Nothing is wrong.",
		Samples: []string{`A few of the lines that were counted appear "here".`}, StartsAt: now,
	}
	resolved := firing
	resolved.Value, resolved.Samples, resolved.EndsAt = "0", nil, now
	return [2]Message{{Rule: rule, Alerts: []Alert{firing}}, {Rule: rule, Alerts: []Alert{resolved}}}
}

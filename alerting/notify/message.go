// Package notify sends one message to one outside service, and says whether a failure is worth another try.
// It stores nothing: queues and retries belong to package channels.
package notify

import "time"

// Message is what one evaluation of a rule has to tell. Many groups at once make one Message.
// All of its text may come from log lines or from users, and must stay text.
type Message struct {
	Rule   Rule    `json:"rule"`
	Alerts []Alert `json:"alerts"`
	// Note is a sentence about the message as a whole, such as that it sums up a time when Logbay was down.
	Note string `json:"note,omitempty"`
}

// Rule is the rule that a Message is about.
type Rule struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Team string `json:"team"`
	// Severity is critical, error, warning or info.
	Severity string `json:"severity"`
	// URL is the rule's page.
	URL     string `json:"url"`
	Runbook string `json:"runbook,omitempty"`
}

// Alert is one group of a rule that has begun to fire, still fires, or has resolved.
type Alert struct {
	// Fingerprint is the same from an alert's firing to its resolution, and differs between rules and groups.
	Fingerprint string `json:"fingerprint"`
	// Labels hold alertname, team, severity, the rule's own labels and the group's fields, under names that Prometheus takes.
	// They do not change while an alert fires.
	Labels map[string]string `json:"labels"`
	// Group is the group for people to read, such as host=web-1. It is empty for a rule without groups.
	Group string `json:"group,omitempty"`
	// Value is a plain number, or empty if there is no data. Summary says it in a sentence, with the threshold.
	Value   string `json:"value"`
	Summary string `json:"summary"`
	// Samples are a few of the lines that were counted, one line of text each.
	Samples  []string  `json:"samples,omitempty"`
	StartsAt time.Time `json:"starts_at"`
	// EndsAt is zero while the alert fires.
	EndsAt time.Time `json:"ends_at,omitzero"`
	// LinesURL leads to exactly the lines that were counted, and SilenceURL to a form that silences the alert.
	LinesURL   string `json:"lines_url,omitempty"`
	SilenceURL string `json:"silence_url,omitempty"`
}

// Firing reports that the alert has not resolved.
func (a Alert) Firing() bool { return a.EndsAt.IsZero() }

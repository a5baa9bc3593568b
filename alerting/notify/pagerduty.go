package notify

import (
	"cmp"
	"slices"
	"time"
)

const pagerDutyURL = "https://events.pagerduty.com/v2/enqueue"

func pagerDuty() Type {
	return Type{Name: "pagerduty", Title: "PagerDuty", Needs: []string{"secret"}, Takes: []string{"url"}, Parallel: 4, OpensIncidents: true, send: sendPagerDuty}
}

// sendPagerDuty sends an event for each alert. Progress counts those that were taken, and their keys make a repeat harmless.
func sendPagerDuty(a *attempt) error {
	for _, alert := range a.Message.Alerts[a.Progress:] {
		event := object{"routing_key": a.target.Secret, "dedup_key": "logbay-" + alert.Fingerprint, "event_action": "resolve"}
		if alert.Firing() {
			a.describeIncident(event, alert)
		}
		if _, err := a.post(cmp.Or(a.target.URL, pagerDutyURL), event); err != nil {
			return err
		}
		a.Progress++
	}
	return nil
}

func (a *attempt) describeIncident(event object, alert Alert) {
	rule := a.Message.Rule
	severity := rule.Severity
	if !slices.Contains([]string{"critical", "error", "warning", "info"}, severity) {
		severity = "error"
	}
	details := object{"labels": alert.Labels}
	for name, text := range a.Message.annotations(alert) {
		details[name] = clip(text, 16<<10)
	}
	links := []object{}
	for _, each := range append(alert.links(), rule.links()...) {
		links = append(links, object{"href": each.url, "text": each.label})
	}
	summary := rule.Name
	if alert.Group != "" {
		summary += ", " + oneLine(alert.Group, 300)
	}
	event["event_action"], event["client"], event["client_url"], event["links"] = "trigger", "Logbay", a.url, links
	event["payload"] = object{
		"summary": oneLine(summary+": "+alert.Summary, 1024), "source": cmp.Or(oneLine(alert.Group, 255), "Logbay"), "severity": severity,
		"timestamp": alert.StartsAt.UTC().Format(time.RFC3339), "group": rule.Team, "custom_details": details,
	}
}

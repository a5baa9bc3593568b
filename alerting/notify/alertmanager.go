package notify

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

// alertLife is how long Alertmanager believes that an alert fires, unless it is told again.
const alertLife = 4 * time.Minute

func alertmanager() Type {
	return Type{
		Name: "alertmanager", Title: "Alertmanager", Needs: []string{"url"}, Takes: []string{"headers"},
		Parallel: 1, Forgets: true, OpensIncidents: true, send: sendAlertmanager,
	}
}

func sendAlertmanager(a *attempt) error {
	const path, perRequest = "/api/v2/alerts", 100
	address, err := url.Parse(a.target.URL)
	if err != nil {
		return err
	}
	if !strings.HasSuffix(address.Path, path) {
		address = address.JoinPath(path)
	}
	for some := range slices.Chunk(a.Message.Alerts[a.Progress:], perRequest) {
		now, alerts := time.Now().UTC(), make([]prometheusAlert, len(some))
		for i, alert := range some {
			if alerts[i] = a.Message.forPrometheus(alert); alert.Firing() {
				alerts[i].EndsAt = now.Add(alertLife)
			} else if alert.EndsAt.After(now) {
				alerts[i].EndsAt = now
			}
			// It refuses an alert that ends before it starts, as one would after a clock was set back.
			if alerts[i].StartsAt.After(alerts[i].EndsAt) {
				alerts[i].StartsAt = alerts[i].EndsAt
			}
		}
		if _, err := a.post(address.String(), alerts); err != nil {
			return err
		}
		a.Progress += int64(len(some))
	}
	return nil
}

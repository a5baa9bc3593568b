package notify_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/notify"
)

const portal = "https://logs.example.com"

func loopback() notify.Guard { return notify.Guard{netip.MustParsePrefix("127.0.0.1/32")} }

// call is a request that a mock got.
type call struct {
	*http.Request
	body []byte
}

func (c call) decode(t *testing.T, into any) {
	require.NoError(t, json.Unmarshal(c.body, into), "%s", c.body)
}

type mock struct {
	url   string
	mutex sync.Mutex
	calls []call
}

func newMock(t *testing.T, answer func(http.ResponseWriter, call)) *mock {
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.calls = append(m.calls, call{r, body})
		answer(w, call{r, body})
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func answering(status int, body string) func(http.ResponseWriter, call) {
	return func(w http.ResponseWriter, _ call) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func (m *mock) all() []call {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return append([]call{}, m.calls...)
}

func (m *mock) last() call { return m.all()[len(m.all())-1] }

func target(kind, url, secret string) notify.Target {
	return notify.Target{Type: kind, Name: "on-call", Secrets: notify.Secrets{URL: url, Secret: secret}}
}

func send(t *testing.T, to notify.Target, m notify.Message) *notify.Failure {
	sender := notify.NewSender(loopback(), nil, portal)
	defer sender.Close()
	require.NoError(t, sender.Check(to))
	return sender.Send(t.Context(), to, &notify.Delivery{ID: "msg_1", Message: m})
}

// message lists the resolved alerts first. Hosts are numbered in that order.
func message(firing, resolved int) notify.Message {
	m := notify.Message{Rule: notify.Rule{ID: 7, Name: "Errors", Team: "payments", Severity: "critical", URL: portal + "/alerts/7", Runbook: "https://wiki.example.com/errors"}}
	start := time.Date(2027, 1, 4, 10, 0, 0, 0, time.UTC)
	for i := range firing + resolved {
		host := fmt.Sprintf("web-%d", i)
		alert := notify.Alert{
			Fingerprint: "f" + host, Labels: map[string]string{"alertname": "Errors", "host": host}, Group: "host=" + host,
			Value: "42", Summary: "42 lines, above 10", Samples: []string{"card declined on " + host, "timeout"}, StartsAt: start,
			LinesURL: portal + "/search?q=" + host, SilenceURL: portal + "/silences/new?host=" + host,
		}
		if i < resolved {
			alert.EndsAt = start.Add(time.Minute)
		}
		m.Alerts = append(m.Alerts, alert)
	}
	return m
}

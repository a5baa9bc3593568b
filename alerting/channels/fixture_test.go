package channels_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/metadb/metadbtest"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

const (
	team     = "platform"
	patience = time.Minute
)

// fixture is a running Service with one team, whose clock a test can move.
type fixture struct {
	*channels.Service
	t     testing.TB
	cfg   channels.Config
	admin access.Principal
	ahead atomic.Int64
	stop  func()
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	return fixtureOn(t, metadbtest.New(t))
}

func fixtureOn(t testing.TB, db *metadb.DB) *fixture {
	f := &fixture{t: t, admin: access.User(1), stop: func() {}}
	now := func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }
	control, err := access.New(db, now)
	require.NoError(t, err)
	f.cfg = channels.Config{
		Meta: db, Access: control, Box: secrets.New([]byte("secret")), Guard: notify.Guard{netip.MustParsePrefix("127.0.0.1/32")},
		URL: "https://logs.example.com", Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Now: now,
	}
	f.write(func(tx *gorm.DB) error {
		require.NoError(t, tx.Save(&models.User{ID: 1, Email: "admin@example.com", Admin: true}).Error)
		return tx.Save(&models.Team{ID: 1, Name: team}).Error
	})
	f.restart()
	t.Cleanup(func() { f.stop() })
	return f
}

func (f *fixture) restart() {
	f.stop()
	f.Service = channels.New(f.cfg)
	f.stop = f.Start()
	f.advance(0)
}

func (f *fixture) advance(by time.Duration) {
	f.ahead.Add(int64(by))
	require.NoError(f.t, f.Renew(f.t.Context(), f.cfg.Now()))
}

func (f *fixture) write(change func(*gorm.DB) error) {
	f.t.Helper()
	require.NoError(f.t, f.cfg.Meta.Write(f.t.Context(), change))
}

func (f *fixture) create(name, kind, url, fallback string) int64 {
	f.t.Helper()
	channel, err := f.Create(f.t.Context(), f.admin, team, channels.Request{Name: &name, Type: &kind, URL: &url, Fallback: &fallback})
	require.NoError(f.t, err)
	return channel.ID
}

func (f *fixture) channel(name string) channels.Channel {
	channel, err := f.Get(f.t.Context(), f.admin, team, name)
	require.NoError(f.t, err)
	return channel
}

func (f *fixture) tell(message notify.Message, channelIDs ...int64) {
	f.write(func(tx *gorm.DB) error { return f.Enqueue(tx, channelIDs, message) })
	f.Wake()
}

func (f *fixture) log(req channels.LogRequest) []channels.Delivery {
	entries, err := f.Deliveries(f.t.Context(), f.admin, team, req)
	require.NoError(f.t, err)
	return entries
}

// until moves the clock by step between its looks.
func (f *fixture) until(step time.Duration, done func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		require.True(f.t, time.Now().Before(deadline), "waited in vain; the log is %+v", f.log(channels.LogRequest{}))
		f.advance(step)
	}
}

func (f *fixture) drain(step time.Duration) {
	f.t.Helper()
	f.until(step, func() bool { return len(f.log(channels.LogRequest{State: "waiting"})) == 0 })
}

// message has an alert for each text, which is a host's name after + if it fires and - if it has resolved.
func message(ruleID int64, alerts ...string) notify.Message {
	m := notify.Message{Rule: notify.Rule{ID: ruleID, Name: "Errors", Team: team, Severity: "error", URL: "https://logs.example.com/alerts/1"}}
	for _, text := range alerts {
		host := text[1:]
		alert := notify.Alert{
			Fingerprint: host, Labels: map[string]string{"alertname": "Errors", "host": host}, Group: "host=" + host,
			Value: "7", Summary: "7 lines", Samples: []string{"card 4111 declined"}, StartsAt: time.Now().Add(-time.Minute).Truncate(time.Minute),
		}
		if text[0] == '-' {
			alert.EndsAt = time.Now()
		}
		m.Alerts = append(m.Alerts, alert)
	}
	return m
}

// receiver is a webhook's other end. It answers with status, and keeps every request.
type receiver struct {
	url    string
	status atomic.Int64
	mutex  sync.Mutex
	all    []request
}

type request struct {
	id, body string
	status   int
}

func newReceiver(t *testing.T, status int) *receiver {
	r := &receiver{}
	r.status.Store(int64(status))
	r.url = serve(t, func(w http.ResponseWriter, req *http.Request) {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		status := int(r.status.Load())
		r.all = append(r.all, request{req.Header.Get("Webhook-Id"), string(body), status})
		w.WriteHeader(status)
	})
	return r
}

func serve(t testing.TB, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func (r *receiver) requests() []request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return append([]request{}, r.all...)
}

// accepted lists the alerts that were answered with 200, as message takes them.
func (r *receiver) accepted() (alerts []string) {
	for _, each := range r.requests() {
		if each.status == http.StatusOK {
			alerts = append(alerts, each.alerts()...)
		}
	}
	return alerts
}

func (r request) alerts() (alerts []string) {
	var body struct {
		Alerts []struct {
			Status string
			Labels map[string]string
		}
	}
	_ = json.Unmarshal([]byte(r.body), &body) // a wrong body has no alerts, which the test then misses
	for _, alert := range body.Alerts {
		alerts = append(alerts, map[string]string{"firing": "+", "resolved": "-"}[alert.Status]+alert.Labels["host"])
	}
	return alerts
}

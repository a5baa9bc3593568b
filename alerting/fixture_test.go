package alerting_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/alertingtest"
	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// world is a Logbay whose clock stands still, with the table logs and the channel hook.
type world struct {
	*apptest.Bay
	t        *testing.T
	clock    atomic.Int64
	receiver *alertingtest.Receiver
	heard    int
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, receiver: alertingtest.NewReceiver(t)}
	// Quotas start again at midnight, so the clock starts at the last noon.
	w.clock.Store(time.Now().Add(-12 * time.Hour).Truncate(24 * time.Hour).Add(12*time.Hour + time.Second/2).UnixNano())
	w.Bay = apptest.New(t, func(cfg *app.Config) {
		cfg.Now, cfg.AllowedDestinations = w.now, []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
	w.Admin.CreateTable(t, "logs", nil)
	w.channel(apptest.Team, "hook")
	return w
}

func (w *world) now() time.Time { return time.Unix(0, w.clock.Load()).UTC() }

func (w *world) call(status int, method, path string, body any) apptest.Answer {
	w.t.Helper()
	return w.Admin.Call(w.t, method, path, body).Want(w.t, status)
}

func (w *world) channel(team, name string) {
	w.call(http.StatusCreated, http.MethodPost, "/teams/"+team+"/channels", object{"name": name, "type": "webhook", "url": w.receiver.URL})
}

// spec is a rule that fires for any line in the last minute, but for the changes.
func spec(changes object) object {
	body := object{"name": "rule", "team": apptest.Team, "table": "logs", "window": "1m", "every": "1m", "op": ">", "threshold": 0, "channels": []string{"hook"}}
	maps.Copy(body, changes)
	return body
}

// rule makes a rule, and moves the clock to just after the start of one of its windows.
func (w *world) rule(changes object) (path string) {
	w.t.Helper()
	var rule alerting.Rule
	w.call(http.StatusCreated, http.MethodPost, "/alerts", spec(changes)).Decode(w.t, &rule)
	w.pass(rule.DueAt.Add(time.Second / 2).Sub(w.now()))
	return alerting.RulePath(rule.ID)
}

func (w *world) get(path string) (rule alerting.Rule) {
	w.call(http.StatusOK, http.MethodGet, path, nil).Decode(w.t, &rule)
	return rule
}

func (w *world) send(lines ...string) { w.Admin.Ingest(w.t, "logs", lines...) }

func times(count int, line string) []string { return slices.Repeat([]string{line}, count) }

// pass moves the clock, and evaluates what is due.
func (w *world) pass(length time.Duration) {
	w.clock.Add(int64(length))
	require.NoError(w.t, w.Alerts.EvaluateDue(w.t.Context(), w.now()))
}

// messages are those that have been queued since the last call.
func (w *world) messages() []alertingtest.Message {
	require.Eventually(w.t, func() bool {
		return !strings.Contains(w.call(http.StatusOK, http.MethodGet, "/teams/"+apptest.Team+"/deliveries?state=waiting", nil).Body, "waiting")
	}, time.Minute, 2*time.Millisecond)
	all := w.receiver.Messages()
	defer func() { w.heard = len(all) }()
	return all[w.heard:]
}

// told sums up the new messages, as in "firing web-1 3, resolved web-2 0; resolved web-1 0".
func (w *world) told() string {
	var messages []string
	for _, message := range w.messages() {
		var alerts []string
		for _, a := range message.Alerts {
			alerts = append(alerts, strings.Join(strings.Fields(fmt.Sprintln(a.Status, a.Labels["host"], a.Labels["lookup_hosts_owner"], a.Labels["logbay_problem"], a.Annotations["value"])), " "))
		}
		messages = append(messages, strings.Join(alerts, ", "))
	}
	return strings.Join(messages, "; ")
}

// minute sends lines, lets a minute pass, and wants to have been told that.
func (w *world) minute(want string, lines ...string) {
	w.t.Helper()
	if len(lines) > 0 {
		w.send(lines...)
	}
	w.pass(time.Minute)
	require.Equal(w.t, want, w.told())
}

func from(hosts ...string) (lines []string) {
	for _, host := range hosts {
		lines = append(lines, fmt.Sprintf(`{"host":%q,"msg":"hello from %[1]s"}`, host))
	}
	return lines
}

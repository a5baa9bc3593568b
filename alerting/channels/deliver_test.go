package channels_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/models"
)

func TestMessagesWaitInOrderForAReceiverAndKeepTheirIDs(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusServiceUnavailable)
	id := f.create("hook", "webhook", hook.url, "")
	for _, alert := range []string{"+a", "-a", "+a"} {
		f.tell(message(1, alert), id, 999)
	}
	f.until(time.Second, func() bool { return len(hook.requests()) >= 3 })
	assert.True(t, f.channel("hook").Failing)
	assert.Equal(t, 3, f.channel("hook").Waiting)

	f.restart()
	hook.status.Store(http.StatusOK)
	f.drain(time.Second)
	assert.Equal(t, []string{"+a", "-a", "+a"}, hook.accepted())
	assert.False(t, f.channel("hook").Failing)
	requests, log := hook.requests(), f.log(channels.LogRequest{RuleID: 1})
	require.Len(t, log, 3)
	for _, each := range requests[:len(requests)-2] {
		assert.Equal(t, log[2].ID, each.id)
	}
	assert.Equal(t, log[0].ID, requests[len(requests)-1].id)
	assert.NotEqual(t, log[0].ID, log[2].ID)
	assert.Equal(t, "host=a", log[0].Groups)

	var bodies int64
	require.NoError(t, f.cfg.Meta.Read(t.Context()).Model(&models.DeliveryBody{}).Count(&bodies).Error)
	assert.Zero(t, bodies, "sample lines outlive their delivery")
}

func TestAMessageOfATransactionThatFailsIsNeverSent(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusOK)
	id := f.create("hook", "webhook", hook.url, "")
	require.Error(t, f.cfg.Meta.Write(t.Context(), func(tx *gorm.DB) error {
		return errors.Join(f.Enqueue(tx, []int64{id}, message(1, "+undone")), errors.New("no"))
	}))
	f.tell(message(1, "+kept"), id)
	f.drain(0)
	assert.Equal(t, []string{"+kept"}, hook.accepted())
}

func TestASlowReceiverHoldsUpNoOtherChannel(t *testing.T) {
	f, quick := newFixture(t), newReceiver(t, http.StatusOK)
	var held atomic.Int64
	release := make(chan struct{})
	slow := f.create("slow", "webhook", serve(t, func(http.ResponseWriter, *http.Request) {
		held.Add(1)
		<-release
	}), "")
	defer close(release)
	id := f.create("quick", "webhook", quick.url, "")
	for rule := range int64(40) {
		f.tell(message(rule+1, "+a"), slow, id)
	}
	f.until(0, func() bool { return len(quick.accepted()) == 40 && held.Load() >= 8 })
	assert.Equal(t, 40, f.channel("slow").Waiting)
}

func TestTheWaitDoublesFromASecondAndGivesWayToRetryAfter(t *testing.T) {
	f := newFixture(t)
	var now atomic.Int64
	now.Store(time.Now().UnixMilli())
	f.stop()
	f.cfg.Now = func() time.Time { return time.UnixMilli(now.Load()) }
	f.restart()
	var calls atomic.Int64
	f.tell(message(1, "+a"), f.create("hook", "webhook", serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 9 {
			w.Header().Set("Retry-After", "600")
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	}), ""))
	for i, seconds := range []int64{1, 2, 4, 8, 16, 32, 60, 60, 600} {
		f.until(0, func() bool { return f.log(channels.LogRequest{})[0].Attempts == i+1 })
		require.Equal(t, seconds*1000, f.log(channels.LogRequest{})[0].NextTryAt.UnixMilli()-now.Load())
		now.Add(seconds * 1000)
	}
	now.Add((24 * time.Hour).Milliseconds())
	f.drain(0)
	assert.Contains(t, f.log(channels.LogRequest{State: "failed"})[0].Error, "gave up")
}

func TestAPermanentFailureStopsAndBlocksNothing(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusGone)
	id := f.create("hook", "webhook", hook.url, "")
	f.tell(message(1, "+a"), id)
	f.tell(message(1, "-a"), id)
	f.drain(0)
	assert.Len(t, hook.requests(), 2)
	assert.Len(t, f.log(channels.LogRequest{State: "failed", Channel: "hook"}), 2)
	assert.Contains(t, f.channel("hook").Error, "410")

	registry := prometheus.NewRegistry()
	registry.MustRegister(f.Collectors()...)
	page := httptest.NewRecorder()
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for _, line := range []string{
		`logbay_delivery_failures_total{type="webhook"} 2`, `logbay_deliveries_total{state="failed",type="webhook"} 2`, "logbay_channels_failing 1", "logbay_deliveries_waiting 0",
	} {
		assert.Contains(t, page.Body.String(), line)
	}
}

func TestAnErasureAndAgeClearWhatIsKept(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusOK)
	id := f.create("hook", "webhook", hook.url, "")
	f.tell(message(1, "+done"), id)
	f.drain(0)
	f.stop()
	f.tell(message(1, "+erased"), id)
	f.tell(message(2, "+other"), id)
	f.write(func(tx *gorm.DB) error { return f.Forget(tx, []int64{1}) })
	var groups []string
	for _, entry := range f.log(channels.LogRequest{}) {
		groups = append(groups, entry.Groups)
	}
	assert.Equal(t, []string{"host=other", "", ""}, groups)

	require.NoError(t, f.Prune(t.Context(), time.Now().Add(29*24*time.Hour)))
	assert.Len(t, f.log(channels.LogRequest{}), 3)
	require.NoError(t, f.Prune(t.Context(), time.Now().Add(31*24*time.Hour)))
	assert.Len(t, f.log(channels.LogRequest{}), 2)

	f.restart()
	f.drain(0)
	require.Len(t, hook.requests(), 3)
	for _, each := range hook.requests()[1:] {
		assert.Equal(t, each.alerts()[0] == "+other", strings.Contains(each.body, "4111"), each.body)
	}
}

func TestTheHeartbeatStopsWithTheScheduler(t *testing.T) {
	f, watcher, alive := newFixture(t), newReceiver(t, http.StatusOK), true
	f.cfg.Guard, f.cfg.HeartbeatURL, f.cfg.SchedulerAlive = nil, watcher.url+"/hush", func() bool { return alive }
	f.restart()
	require.NoError(t, f.Beat(t.Context(), time.Now()))
	alive = false
	require.NoError(t, f.Beat(t.Context(), time.Now()))
	assert.Len(t, watcher.requests(), 1)

	alive = true
	watcher.status.Store(http.StatusNotFound)
	assert.EqualError(t, f.Beat(t.Context(), time.Now()), "The receiver answered with status 404.")
}

package alerting_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/metadb"
)

// stall gives the scheduler's lease to another, so that from now on only pass evaluates.
func (w *world) stall() {
	meta, err := metadb.Open(filepath.Join(w.Config.Data, "logbay.db"))
	require.NoError(w.t, err)
	defer meta.Close()
	held, err := meta.Lease(w.t.Context(), "evaluate alert rules", "another", w.now().Add(time.Hour), 24*time.Hour)
	require.NoError(w.t, err)
	require.True(w.t, held)
}

func TestMissedWindowsAreCaughtUpInOrder(t *testing.T) {
	w := newWorld(t)
	w.rule(nil)
	w.stall()
	for _, count := range []int{2, 0, 0, 3} {
		w.send(times(count, "x")...)
		w.clock.Add(int64(time.Minute))
	}
	w.minute("firing 2; resolved 0; firing 3; resolved 0")
}

func TestLongGapMakesOneSummary(t *testing.T) {
	w := newWorld(t)
	path := w.rule(object{"by": []string{"host"}})
	w.minute("firing again 1, firing gone 1", from("gone", "again")...)
	w.stall()
	for _, hosts := range [][]string{{"brief"}, {"brief"}, {"again", "new", "new"}} {
		w.clock.Add(int64(time.Hour))
		w.send(from(hosts...)...)
	}
	w.pass(time.Minute)
	messages := w.messages()
	require.Len(t, messages, 1)
	var told []string
	for _, alert := range messages[0].Alerts {
		told = append(told, alert.Status+" "+alert.Labels["host"])
	}
	assert.ElementsMatch(t, []string{"firing new", "firing again", "resolved gone", "resolved brief"}, told)
	assert.Contains(t, fmt.Sprint(messages[0].Alerts[0].Annotations), "Alerts that began in it: 4.")
	assert.Equal(t, 6, strings.Count(w.call(http.StatusOK, http.MethodGet, path+"/history", nil).Body, "starts_at"))
}

func TestDowntimeIsNeitherRecoveryNorAbsence(t *testing.T) {
	w := newWorld(t)
	w.rule(nil)
	w.send("x")
	w.call(http.StatusCreated, http.MethodPost, "/alerts", spec(object{"name": "quiet", "kind": "absence", "window": "2m"}))
	w.minute("firing 1")
	w.stall()
	w.clock.Add(int64(10 * time.Minute))
	w.Restart(t)
	w.minute("", "x")
	w.minute("resolved 0")
}

func TestNothingResolvesWhileIntakeIsRefused(t *testing.T) {
	w := newWorld(t)
	path := w.rule(nil)
	w.minute("firing 1", strings.Repeat("x", 2000))
	w.call(http.StatusOK, http.MethodPut, "/teams/platform/quota", object{"daily_bytes": 1024})
	for range 3 {
		w.call(http.StatusTooManyRequests, http.MethodPost, "/tables/logs/ingest", "x")
		w.minute("")
		assert.True(t, w.get(path).Held)
	}
	w.minute("resolved 0")
}

func TestCalmWindowsInDoubtDoNotCountAsPending(t *testing.T) {
	w := newWorld(t)
	w.call(http.StatusOK, http.MethodPut, "/tables/logs/limits", object{"domain_quotas": object{"noisy": 1}})
	w.rule(object{"query": "boom", "for": "2m"})
	w.send(`{"domain":"noisy","msg":"takes the whole quota"}`)
	w.minute("", "boom")
	for range 3 {
		w.call(http.StatusTooManyRequests, http.MethodPost, "/tables/logs/ingest", `{"domain":"noisy"}`)
		w.minute("")
	}
	w.minute("", "boom")
	w.minute("firing 1", "boom")
}

func TestRuleRunsWithItsTeamsPresentRights(t *testing.T) {
	w := newWorld(t)
	w.call(http.StatusCreated, http.MethodPost, "/teams", object{"name": "other"})
	w.Admin.CreateTable(t, "theirs", object{"team": "other"})
	w.call(http.StatusNotFound, http.MethodPost, "/alerts", spec(object{"table": "theirs"}))
	share := func() {
		answer := w.Admin.Call(t, http.MethodPut, "/tables/theirs/grants/platform", object{"filter": "level:error", "hidden_fields": []string{"card"}})
		require.Less(t, answer.Status, 300, answer.Body)
	}
	share()
	path := w.rule(object{"table": "theirs"})
	w.Admin.Ingest(t, "theirs", `{"level":"error","card":"4111","user":"shown"}`, `{"level":"info","msg":"unseen"}`)
	w.pass(time.Minute)
	alert := w.messages()[0].Alerts[0]
	assert.Equal(t, "1", alert.Annotations["value"])
	assert.Regexp(t, `^\S+ ERROR user=shown$`, alert.Annotations["samples"])

	w.call(http.StatusNoContent, http.MethodDelete, "/tables/theirs/grants/platform", nil)
	w.minute("")
	assert.Equal(t, "error", w.get(path).State)
	assert.Contains(t, w.get(path).Error, `has no table "theirs"`)
	w.minute("")
	w.minute("")
	w.minute("firing error")
	w.minute("")
	share()
	w.minute("resolved 0; resolved error")
	assert.Equal(t, "ok", w.get(path).State)
}

func TestErasureReachesPastAlerts(t *testing.T) {
	w := newWorld(t)
	path := w.rule(object{"by": []string{"host"}})
	w.minute("firing private 1", from("private")...)
	w.minute("resolved private 0")
	w.minute("firing private 1", from("private")...)
	var preview struct{ Confirmation string }
	request := object{"query": "host=private", "reason": "asked for"}
	w.call(http.StatusOK, http.MethodPost, "/tables/logs/erasure-preview", request).Decode(t, &preview)
	request["confirmation"] = preview.Confirmation
	require.Less(t, w.Admin.Call(t, http.MethodPost, "/tables/logs/erasures", request).Status, 300)
	require.Eventually(t, func() bool {
		_ = w.RunJobs(t.Context())
		kept := w.call(http.StatusOK, http.MethodGet, path+"/history", nil).Body + w.call(http.StatusOK, http.MethodGet, "/teams/platform/deliveries", nil).Body
		return strings.Contains(kept, "starts_at") && !strings.Contains(kept, "private")
	}, time.Minute, 50*time.Millisecond)
	w.minute("resolved private 0")
	assert.NotContains(t, w.call(http.StatusOK, http.MethodGet, path+"/history", nil).Body, "private")
}

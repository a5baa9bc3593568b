package flow_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/models"
)

func rejected(t *testing.T, as apptest.Client) flow.RejectedLines {
	return call[flow.RejectedLines](t, as, http.MethodGet, "/rejected", nil)
}

func replay(t *testing.T, as apptest.Client, choice object) flow.Replayed {
	return call[flow.Replayed](t, as, http.MethodPost, "/rejected/replay", choice)
}

func TestRejectedLinesAreReplayedOnceAfterAFix(t *testing.T) {
	bay := newTable(t)
	shipper := token(t, bay, "shipper", "shop")
	const old, pretty = `{"time":"2020-01-01 08:00:00","msg":"old"}`, "{\n  \"a\": nope\n}"
	send := func() {
		body := strings.Join([]string{old, `{"cut":1`, pretty, `{"long":"` + strings.Repeat("x", 5<<20) + `"}`}, "\n")
		shipper.Call(t, http.MethodPost, ingestPath+"?tz=Asia/Shanghai", body, "Content-Type", "application/json", "Idempotency-Key", "k").
			Want(t, http.StatusUnprocessableEntity)
	}
	send()
	send()
	bay.Admin.Call(t, http.MethodPost, ingestPath, "time;msg\n2020-01-02;row\n", "Content-Type", "text/csv").Want(t, http.StatusUnprocessableEntity)
	page := rejected(t, bay.Admin)
	require.Equal(t, map[models.Cause]int{"expired": 2, "unreadable": 2, "too_large": 1}, page.ByCause)
	assert.Equal(t, []string{"2020-01-02;row", pretty, `{"cut":1`, old}, []string{page.Lines[0].Text, page.Lines[2].Text, page.Lines[3].Text, page.Lines[4].Text})
	assert.Equal(t, models.KeptStart, page.Lines[1].Kept)

	assert.Equal(t, flow.Replayed{Rejected: 2}, replay(t, bay.Admin, object{"cause": "expired"}))
	assert.Equal(t, flow.Replayed{Accepted: 2, Rejected: 2, Skipped: 1}, replay(t, bay.Admin, object{}))
	send()
	assert.Len(t, rejected(t, bay.Admin).Lines, 3, "a repeat does not bring back what was replayed")

	bay.Admin.Call(t, http.MethodPatch, "/tables/logs", object{"retention_days": 0}).Want(t, http.StatusOK)
	var clicks sync.WaitGroup
	for range 3 {
		clicks.Go(func() { replay(t, bay.Admin, object{}) })
	}
	clicks.Wait()
	rows := bay.Admin.Search(t, "logs", "", "order", "asc").Rows
	require.Len(t, rows, 4)
	assert.Subset(t, rows[0], object{"timestamp": "2020-01-01T00:00:00Z", "domain": "shop", "message": "old"})
	assert.Equal(t, []any{"row", `{"cut":1`, pretty}, []any{rows[1]["message"], rows[2]["message"], rows[3]["message"]})

	bay.Admin.Call(t, http.MethodPost, "/tables/logs/rejected/discard", `{"ids":[]}`).Want(t, http.StatusBadRequest)
	assert.Equal(t, map[string]int{"discarded": 1}, call[map[string]int](t, bay.Admin, http.MethodPost, "/rejected/discard", object{}))
	assert.Empty(t, rejected(t, bay.Admin).Lines)
}

func TestAReplayThatBreaksOffAfterItsWriteDoublesNothing(t *testing.T) {
	bay := newTable(t)
	bay.Admin.Call(t, http.MethodPost, ingestPath, "{broken", "Content-Type", "application/json")
	records := bay.Records(t).Read(t.Context())
	require.NoError(t, records.Exec("CREATE TRIGGER crash BEFORE UPDATE ON rejected_lines BEGIN SELECT raise(ABORT, 'crash'); END").Error)
	bay.Admin.Call(t, http.MethodPost, "/tables/logs/rejected/replay", `{}`).Want(t, http.StatusInternalServerError)
	require.NoError(t, records.Exec("DROP TRIGGER crash").Error)
	bay.Advance(2 * day)
	require.NoError(t, bay.RunJobs(t.Context()))
	assert.Equal(t, flow.Replayed{Accepted: 1}, replay(t, bay.Admin, object{}))
	assert.Equal(t, 1, bay.Admin.Search(t, "logs", "").Total)
}

func TestRejectedLinesAreBoundedInNumberAndTime(t *testing.T) {
	bay := newTable(t)
	for request := range 11 {
		bay.Admin.Call(t, http.MethodPost, ingestPath, strings.Repeat(fmt.Sprintln("bad", request), 1500), "Content-Type", "application/json")
		assert.Equal(t, min(1000*(request+1), flow.MaxRejectedLines), rejected(t, bay.Admin).ByCause["unreadable"])
	}
	first := rejected(t, bay.Admin)
	assert.Equal(t, "bad 10", first.Lines[0].Text)
	assert.Equal(t, first.NextBefore-1, call[flow.RejectedLines](t, bay.Admin, http.MethodGet, fmt.Sprint("/rejected?before=", first.NextBefore), nil).Lines[0].ID)
	assert.Equal(t, int64(16_500), sources(t, bay.Admin, "")[apptest.AdminEmail].Rejected["unreadable"])

	bay.Advance(3*day + time.Minute)
	require.NoError(t, bay.RunJobs(t.Context()))
	var left int64
	require.NoError(t, bay.Records(t).Read(t.Context()).Table("rejected_lines").Count(&left).Error)
	assert.Zero(t, left)
}

func TestAnErasureClearsWhatCameFromLines(t *testing.T) {
	bay := newTable(t)
	bay.Admin.Call(t, http.MethodPost, ingestPath, `{"domain":"leaked","host":"leaked","msg":"leaked"}`+"\n{leaked", "Content-Type", "application/json")
	seen := func() string {
		return bay.Admin.Call(t, http.MethodGet, "/tables/logs/flow", nil).Body + bay.Admin.Call(t, http.MethodGet, "/tables/logs/rejected", nil).Body
	}
	require.Contains(t, seen(), "leaked")
	request := object{"query": "leaked"}
	request["confirmation"] = call[object](t, bay.Admin, http.MethodPost, "/erasure-preview", request)["confirmation"]
	bay.Admin.Call(t, http.MethodPost, "/tables/logs/erasures", request).Want(t, http.StatusCreated)
	require.Eventually(t, func() bool { return bay.RunJobs(t.Context()) == nil && !strings.Contains(seen(), "leaked") }, time.Minute, 50*time.Millisecond)
}

func TestARejectedLineKeepsNothingThatThePipelineHides(t *testing.T) {
	bay := newTable(t)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/pipeline", `{"steps":[{"type":"redact"},{"type":"remove","field":"user.pin"}]}`).Want(t, http.StatusOK)
	lines := []string{
		`{"to":hush@example.com}`, `{"time":"2001-01-01","msg":"for hush@example.com"}`,
		`{"time":"2001-01-01","msg":"hush\u0040example.com"}`, `{"time":"2001-01-01","user":{"pin":"hush"}}`,
	}
	bay.Admin.Call(t, http.MethodPost, ingestPath, strings.Join(lines, "\n"), "Content-Type", "application/json").Want(t, http.StatusUnprocessableEntity)
	page := rejected(t, bay.Admin)
	require.Len(t, page.Lines, 4)
	assert.NotContains(t, fmt.Sprint(page), "hush")
	assert.Equal(t, `{"time":"2001-01-01","msg":"for [redacted]"}`, page.Lines[2].Text)

	bay.Admin.Call(t, http.MethodPatch, "/tables/logs", object{"retention_days": 0}).Want(t, http.StatusOK)
	assert.Equal(t, flow.Replayed{Accepted: 3, Skipped: 1}, replay(t, bay.Admin, object{}))
}

func TestARejectedLineKeepsNothingOfAKeyThatItDoesNotSpell(t *testing.T) {
	bay := newTable(t)
	for field, line := range map[string]string{"original.message": "2001-01-01 10:00:00 hush", "пин": `{"time":"2001-01-01","\u043f\u0438\u043d":"hush"}`} {
		bay.Admin.Call(t, http.MethodPut, "/tables/logs/pipeline", object{"steps": []object{{"type": "remove", "field": field}}}).Want(t, http.StatusOK)
		bay.Admin.Call(t, http.MethodPost, ingestPath, line, "Content-Type", "text/plain").Want(t, http.StatusUnprocessableEntity)
		assert.Equal(t, models.KeptNone, rejected(t, bay.Admin).Lines[0].Kept, field)
	}
}

func TestAReplayKeepsWhatTheWayInGaveALine(t *testing.T) {
	bay := newTable(t)
	shipper := token(t, bay, "shipper", "")
	for path, body := range map[string]string{
		"/es/system/events": `{"message":"rsyslog","timereported":"2020-01-01T00:00:00Z","fromhost":"web-1"}`,
		"/loki/api/v1/push": `{"streams":[{"stream":{"job":"shop"},"values":[["1577923200000000000","loki"]]}]}`,
	} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, bay.URL+path, strings.NewReader(body))
		require.NoError(t, err)
		req.Header = http.Header{"Authorization": {"Bearer " + shipper.Token}, "Content-Type": {"application/json"}}
		answer, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		require.NoError(t, answer.Body.Close())
		require.Equal(t, http.StatusBadRequest, answer.StatusCode)
	}
	assert.Equal(t, flow.Replayed{Rejected: 2}, replay(t, bay.Admin, object{}))
	bay.Admin.Call(t, http.MethodPatch, "/tables/logs", object{"retention_days": 0}).Want(t, http.StatusOK)
	assert.Equal(t, flow.Replayed{Accepted: 2}, replay(t, bay.Admin, object{}))
	rows := bay.Admin.Search(t, "logs", "", "order", "asc").Rows
	require.Len(t, rows, 2)
	assert.Subset(t, rows[0], object{"timestamp": "2020-01-01T00:00:00Z", "host": "web-1"})
	assert.Subset(t, rows[1], object{"timestamp": "2020-01-02T00:00:00Z", "domain": "shop"})
}

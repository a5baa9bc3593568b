package governance_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/governance"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// addSlowTable makes a table whose field pause takes three seconds to read.
func addSlowTable(t *testing.T, bay *apptest.Bay) {
	bay.Admin.CreateTable(t, "slow", object{"columns": []object{{"name": "pause", "type": "int"}}})
	bay.Admin.Ingest(t, "slow", `{"pause":1}`)
	engine, physical := bay.Engine(t), bay.Physical(t, "slow")
	column := apptest.Ask[string](t, engine, "SELECT name FROM system.columns WHERE table = ? AND startsWith(name, 'f_pause')", physical)
	for _, change := range []string{"DROP COLUMN %s", "ADD COLUMN %s Nullable(Int64) ALIAS sleepEachRow(3) + length(message)"} {
		_, err := engine.ExecContext(t.Context(), "ALTER TABLE "+physical+" "+fmt.Sprintf(change, column))
		require.NoError(t, err)
	}
}

func TestEachLimitIsNamedWithItsCure(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries)
	admin, ann := bay.Admin, bay.Member(t, "ann@example.com", apptest.Team, "viewer")
	addSlowTable(t, bay)
	admin.CreateTable(t, "web", nil)
	lines := make([]string, 30_000)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"msg":"request %d","path":"/%0600d"}`, i, i)
	}
	lines[len(lines)-1] = "a needle"
	admin.Ingest(t, "web", lines...)

	for _, c := range []struct {
		subject string
		limit   object
		call    []string
		says    string
	}{
		{"user/ANN@example.com", object{"longest_range": "2d"}, []string{"web", "search", "from", "now-3d"}, "longer than 2d, the limit for your account. Choose a shorter"},
		{"user/*", object{"longest_range": "2d"}, []string{"web", "export", "from", "now-3d"}, "longer than 2d"},
		{"team/platform", object{"rows_scanned": 20_000}, []string{"web", "search", "q", `message~"[xy]z"`}, "over 20,000 rows, the limit for the tables of team platform. Narrow"},
		{"table/slow", object{"run_time": "100ms"}, []string{"slow", "aggregate", "metric", "sum(pause)"}, "limit of 100ms, which is set for table slow. Narrow"},
		{"table/web", object{"memory": "16 MiB"}, []string{"web", "aggregate", "by", "path"}, "limit is 16 MiB, which is set for table web"},
		{"table/*", object{"result_size": "64 KiB"}, []string{"web", "aggregate", "by", "path", "limit", "5000"}, "over 64 KiB, the limit for table web. Ask for fewer"},
	} {
		admin.Call(t, http.MethodPut, "/query-limits/"+c.subject, c.limit).Want(t, http.StatusOK)
		answer := ann.Get(t, c.call[0], c.call[1], c.call[2:]...)
		assert.Equal(t, http.StatusUnprocessableEntity, answer.Status, c.limit)
		assert.Contains(t, answer.Body[:min(len(answer.Body), 500)], c.says)
		assert.Equal(t, 1, ann.Search(t, "web", "needle", "from", "now-2d", "cache", "false").Total, "a narrow search passes %v", c.limit)
		admin.Call(t, http.MethodDelete, "/query-limits/"+c.subject, nil).Want(t, http.StatusNoContent)
	}
	require.NoError(t, bay.QueryLog.Flush(t.Context()))
	var outcomes []any
	for _, row := range admin.Search(t, "_queries", "level:warn", "order", "asc").Rows {
		outcomes = append(outcomes, row["outcome"])
	}
	assert.Equal(t, []any{"over_range", "over_range", "over_rows", "over_time", "over_memory", "over_result_size"}, outcomes)

	admin.Call(t, http.MethodPut, "/query-limits/user/*", object{"longest_range": "1d"}).Want(t, http.StatusOK)
	admin.Call(t, http.MethodPut, "/query-limits/user/ann@example.com", object{"longest_range": "7d"}).Want(t, http.StatusOK)
	id := ann.Search(t, "web", "needle", "from", "now-7d").Rows[0]["_id"].(string)
	admin.Get(t, "web", "search", "from", "now-7d").Want(t, http.StatusUnprocessableEntity)
	admin.Get(t, "web", "context", "id", id).Want(t, http.StatusOK)
	assert.Contains(t, admin.Call(t, http.MethodGet, "/query-limits", nil).Body,
		`[{"scope":"user","name":"*","longest_range":"1d"},{"scope":"user","name":"ann@example.com","longest_range":"7d"}]`)
	assert.Contains(t, admin.Call(t, http.MethodGet, "/audit", nil).Body, "user limits: none → 7d of range")

	for body, says := range map[string]string{
		`{"run_time":"2h"}`: "from 1ms to 1m", `{"longest_range":"soon"}`: "not a length of time", `{"rows_scanned":-1}`: "rows_scanned", `{"memory":5}`: "from 16 MiB to 2 GiB",
	} {
		assert.Contains(t, admin.Call(t, http.MethodPut, "/query-limits/table/web", body).Want(t, http.StatusBadRequest).Body, says)
	}
	admin.Call(t, http.MethodPut, "/query-limits/table/none", object{}).Want(t, http.StatusNotFound)
	admin.Call(t, http.MethodPut, "/query-limits/planet/web", object{}).Want(t, http.StatusBadRequest)
}

func TestARunningQueryIsSeenAndStoppedByItsSenderOrAnAdministrator(t *testing.T) {
	bay := apptest.New(t)
	ann, bob := bay.Member(t, "ann@example.com", apptest.Team, "viewer"), bay.Member(t, "bob@example.com", apptest.Team, "owner")
	addSlowTable(t, bay)
	running := func(as apptest.Client) []governance.Running {
		var list struct{ Queries []governance.Running }
		as.Call(t, http.MethodGet, "/queries", nil).Want(t, http.StatusOK).Decode(t, &list)
		return list.Queries
	}
	for by, stopper := range map[string]apptest.Client{"you": ann, "an administrator": bay.Admin} {
		answers := make(chan apptest.Answer, 1)
		go func() {
			answer, _ := ann.Try(t.Context(), http.MethodGet, "/tables/slow/aggregate?metric=sum(pause)&q=NOT+x", nil)
			answers <- answer
		}()
		var seen []governance.Running
		require.Eventually(t, func() bool { seen = running(stopper); return len(seen) == 1 }, time.Minute, 5*time.Millisecond)
		assert.Equal(t, []string{"ann@example.com", "slow", "NOT x"}, []string{seen[0].User, seen[0].Table, seen[0].Text})
		assert.Empty(t, running(bob))
		bob.Call(t, http.MethodPost, "/queries/"+seen[0].ID+"/stop", nil).Want(t, http.StatusNotFound)
		stopper.Call(t, http.MethodPost, "/queries/"+seen[0].ID+"/stop", nil).Want(t, http.StatusNoContent)
		assert.Contains(t, (<-answers).Want(t, http.StatusConflict).Body, "stopped by "+by)
		assert.Empty(t, running(stopper))
	}
	assert.Equal(t, 1, strings.Count(bay.Admin.Call(t, http.MethodGet, "/audit", nil).Body, `"action":"query.stop"`))
}

func TestByDefaultACrowdIsServedAndLogged(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries, func(cfg *app.Config) { cfg.QueryLogPause = 50 * time.Millisecond })
	bay.Admin.CreateTable(t, "web", nil)
	bay.Admin.Ingest(t, "web", "hello")
	var crowd sync.WaitGroup
	for range 200 {
		crowd.Go(func() {
			answer, err := bay.Admin.Try(t.Context(), http.MethodGet, "/tables/web/search?cache=false&histogram=false", nil)
			assert.NoError(t, err)
			assert.Equal(t, http.StatusOK, answer.Status, answer.Body)
		})
	}
	crowd.Wait()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var page apptest.Page
		bay.Admin.Get(t, "_queries", "search", "q", "table=web outcome=ok").Decode(t, &page)
		assert.Equal(c, 200, page.Total)
	}, time.Minute, 50*time.Millisecond)
}

func TestTheLogLeadsToABlock(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries)
	admin, ann := bay.Admin, bay.Member(t, "ann@example.com", apptest.Team, "owner")
	admin.CreateTable(t, "web", nil)
	admin.Ingest(t, "web", `{"msg":"hello","status":500}`)
	records := bay.Records(t)
	batches := func(which string) (n int64) {
		assert.NoError(t, records.Read(t.Context()).Table("batches").Where(which).Count(&n).Error)
		return n
	}
	// A sender is answered before its batch is closed, and what is read until then cannot be reused.
	require.Eventually(t, func() bool { return batches("open = 1") == 0 }, time.Minute, time.Millisecond)
	const forged = `"{\"user\":\"bob@example.com\"}"`
	for _, text := range []string{"status=500", "status=500", "status=404", forged} {
		ann.Get(t, "web", "aggregate", "q", text, "from", "now-1h").Want(t, http.StatusOK)
	}
	require.NoError(t, bay.QueryLog.Flush(t.Context()))

	rows := admin.Search(t, "_queries", "user=ann@example.com table=web", "order", "asc").Rows
	require.Len(t, rows, 4)
	for field, want := range (object{"message": "aggregate status=500", "shape": "status=? | count", "address": "127.0.0.1", "origin": "person", "outcome": "ok", "cached": false}) {
		assert.Equal(t, want, rows[0][field], field)
	}
	assert.Equal(t, true, rows[1]["cached"])
	var costs struct{ Fingerprints []governance.Cost }
	admin.Call(t, http.MethodGet, "/query-costs?q=status", nil).Want(t, http.StatusOK).Decode(t, &costs)
	require.Len(t, costs.Fingerprints, 1)
	cost := costs.Fingerprints[0]
	assert.Equal(t, []any{"status=? | count", 3, 1, rows[0]["fingerprint"]}, []any{cost.Shape, cost.Queries, cost.Users, cost.Fingerprint})
	assert.Positive(t, cost.EngineMS)

	admin.Call(t, http.MethodPut, "/query-blocks/"+cost.Fingerprint, object{"message": " "}).Want(t, http.StatusBadRequest)
	admin.Call(t, http.MethodPut, "/query-blocks/"+cost.Fingerprint, object{"message": "Use the board.\x1b"}).Want(t, http.StatusOK)
	ann.Search(t, "web", "goodbye")
	bay.Restart(t)
	admin, ann.URL = bay.Admin, bay.URL
	assert.Equal(t, 1, admin.Search(t, "_queries", "goodbye").Total, "a stop writes what is waiting")
	assert.Contains(t, ann.Get(t, "web", "aggregate", "q", "status=200").Want(t, http.StatusUnprocessableEntity).Body, `: Use the board."`)
	ann.Get(t, "web", "aggregate", "q", "status>200").Want(t, http.StatusOK)
	admin.Call(t, http.MethodDelete, "/query-blocks/"+cost.Fingerprint, nil).Want(t, http.StatusNoContent)
	ann.Get(t, "web", "aggregate", "q", "status=200").Want(t, http.StatusOK)

	ann.Get(t, "_queries", "search").Want(t, http.StatusNotFound)
	admin.Call(t, http.MethodPost, "/tables/_queries/ingest", "forged").Want(t, http.StatusForbidden)
	admin.Call(t, http.MethodDelete, "/tables/_queries", nil).Want(t, http.StatusForbidden)
	assert.NotContains(t, admin.Call(t, http.MethodGet, "/tables", nil).Body, "_queries")
	assert.NotContains(t, admin.Call(t, http.MethodGet, "/teams", nil).Body, "(server)")

	require.NoError(t, bay.QueryLog.Flush(t.Context()))
	before := batches("lines > 0")
	require.NoError(t, bay.QueryLog.Flush(t.Context()))
	assert.Equal(t, before, batches("lines > 0"), "writing the log leaves nothing to write")
}

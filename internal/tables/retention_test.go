package tables_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/tables"
)

const day = 24 * time.Hour

func TestRetentionHidesAndThenDeletes(t *testing.T) {
	bay := apptest.New(t)
	admin, engine := bay.Admin, bay.Engine(t)
	admin.CreateTable(t, "logs", object{"retention_days": 3, "domain_retention_days": object{"audit": 10, "noise": 1}})
	admin.Ingest(t, "logs", `{"domain":"audit"}`, `{"domain":"noise"}`, `{"domain":"web"}`)
	after := func(days int, patch object, visible, onDisk string) {
		t.Helper()
		if patch != nil {
			admin.Call(t, http.MethodPatch, "/tables/logs", patch).Want(t, http.StatusOK)
		}
		bay.Advance(time.Duration(days) * 24 * time.Hour)
		var found []any
		for _, row := range admin.Search(t, "logs", "", "order", "asc").Rows {
			found = append(found, row["domain"])
		}
		assert.Equal(t, visible, fmt.Sprint(found))
		require.NoError(t, bay.RunJobs(t.Context()))
		assert.Equal(t, onDisk, apptest.Ask[string](t, engine, "SELECT arrayStringConcat(arraySort(groupArray(domain)), ' ') FROM "+bay.Physical(t, "logs")))
	}
	after(0, nil, "[audit noise web]", "audit noise web")
	after(2, nil, "[audit web]", "audit web")
	// A longer retention protects lines that were stored under the shorter one.
	after(3, object{"domain_retention_days": object{"audit": 10, "web": 7}}, "[audit web]", "audit web")
	after(3, nil, "[audit]", "audit")
	after(3, nil, "[]", "")
}

func TestShorteningSaysFirstWhatWillGo(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", object{"domain_retention_days": object{"audit": 90}})
	for age := range 20 {
		at := time.Now().AddDate(0, 0, -age).Add(-time.Hour).Unix()
		admin.Ingest(t, "logs", fmt.Sprintf(`{"ts":%d,"domain":"audit"}`, at), fmt.Sprintf(`{"ts":%d,"domain":"web"}`, at))
	}
	change := object{"retention_days": 5, "domain_retention_days": object{"audit": 18}}
	var plan tables.Plan
	admin.Call(t, http.MethodPost, "/tables/logs/preview", change).Want(t, http.StatusOK).Decode(t, &plan)
	assert.Equal(t, []string{"retention: 30 days → 5 days", `retention of "audit": 90 days → 18 days`}, plan.Changes)
	require.Len(t, plan.Loss.Domains, 2)
	assert.EqualValues(t, 17, plan.Loss.Lines)
	assert.EqualValues(t, 15, plan.Loss.Domains[0].Lines)
	var table tables.Table
	admin.Call(t, http.MethodGet, "/tables/logs", nil).Decode(t, &table)
	assert.InEpsilon(t, table.Size.DiskBytes*17/40, plan.Loss.DiskBytes, 0.05)
	assert.Equal(t, 40, admin.Search(t, "logs", "").Total)

	admin.Call(t, http.MethodPatch, "/tables/logs", change).Want(t, http.StatusOK)
	assert.Equal(t, 40-17, admin.Search(t, "logs", "").Total)
	admin.Call(t, http.MethodPatch, "/tables/logs", change).Want(t, http.StatusOK)
	assert.Equal(t, []string{`table.create retention of "audit": as the table → 90 days`, "table.change " + strings.Join(plan.Changes, "; ")}, audited(t, bay))
}

func TestOnlyAMixedPartitionIsRewrittenAndOnlyOnce(t *testing.T) {
	bay := apptest.New(t)
	admin, engine := bay.Admin, bay.Engine(t)
	const odd = `it's "odd", \\ (too)`
	admin.CreateTable(t, "logs", object{"retention_days": 10, "domain_retention_days": object{odd: 1}})
	admin.Ingest(t, "logs", fmt.Sprintf(`{"domain":%q}`, odd), `{"domain":"noise"}`, `{"domain":"web"}`)
	physical := bay.Physical(t, "logs")
	settlesAt := func(onDisk string, rewrites int) {
		t.Helper()
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			require.NoError(c, bay.RunJobs(t.Context()))
			assert.Equal(c, onDisk, apptest.Ask[string](t, engine, "SELECT arrayStringConcat(arraySort(groupArray(domain)), ' ') FROM "+physical))
		}, time.Minute, 20*time.Millisecond)
		require.NoError(t, bay.RunJobs(t.Context()))
		assert.Equal(t, rewrites, apptest.Ask[int](t, engine, "SELECT count() FROM system.mutations WHERE table = ?", physical))
	}
	bay.Advance(3 * day)
	settlesAt("noise web", 0)
	admin.Call(t, http.MethodPatch, "/tables/logs", object{"domain_retention_days": object{"noise": 1}}).Want(t, http.StatusOK)
	assert.Equal(t, 1, admin.Search(t, "logs", "").Total)
	settlesAt("web", 1)
	bay.Advance(9 * day)
	settlesAt("", 1)
}

func TestNoReadReturnsAnExpiredLine(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", nil)
	old := time.Now().Add(-day - time.Minute).Unix()
	admin.Ingest(t, "logs", fmt.Sprintf(`{"ts":%d,"domain":"noise","msg":"marked"}`, old), fmt.Sprintf(`{"ts":%d,"domain":"web","msg":"kept"}`, old))
	ids := admin.Search(t, "logs", "", "order", "asc").Rows
	admin.Call(t, http.MethodPatch, "/tables/logs", object{"domain_retention_days": object{"noise": 1}}).Want(t, http.StatusOK)

	for call, parameters := range map[string][]string{
		"search": nil, "export": nil, "patterns": nil, "values": {"field", "message"}, "aggregate": {"by", "message"},
		"context": {"id", ids[1]["_id"].(string), "by", ""},
	} {
		answer := admin.Get(t, "logs", call, parameters...).Want(t, http.StatusOK)
		assert.Contains(t, answer.Body, "kept", call)
		assert.NotContains(t, answer.Body, "marked", call)
	}
	admin.Get(t, "logs", "context", "id", ids[0]["_id"].(string)).Want(t, http.StatusNotFound)
}

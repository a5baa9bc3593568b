package flow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/flow"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

const (
	ingestPath = "/tables/logs/ingest"
	day        = 24 * time.Hour
)

func newTable(t *testing.T) *apptest.Bay {
	bay := apptest.New(t)
	if time.Now().UTC().Hour() == 23 {
		bay.Advance(time.Hour) // a quota starts again at midnight
	}
	bay.Admin.CreateTable(t, "logs", nil)
	return bay
}

func call[T any](t *testing.T, as apptest.Client, method, path string, body any) (answer T) {
	t.Helper()
	as.Call(t, method, "/tables/logs"+path, body).Want(t, http.StatusOK).Decode(t, &answer)
	return answer
}

func token(t *testing.T, bay *apptest.Bay, name, domain string) apptest.Client {
	client := apptest.Client{URL: bay.URL}
	bay.Admin.Call(t, http.MethodPost, "/tables/logs/tokens", object{"name": name, "domain": domain}).Want(t, http.StatusCreated).Decode(t, &client)
	return client
}

func sources(t *testing.T, as apptest.Client, window string) map[string]flow.Source {
	byName := map[string]flow.Source{}
	for _, source := range call[flow.Flow](t, as, http.MethodGet, "/flow?window="+window, nil).Sources {
		byName[source.Name] = source
	}
	return byName
}

func TestASourceWhoseLinesAreAllDroppedIsListed(t *testing.T) {
	bay := newTable(t)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/pipeline", `{"steps":[{"type":"drop-if","query":"healthz"}]}`).Want(t, http.StatusOK)
	probe := token(t, bay, "probe", "")
	for _, want := range []int64{2, 4} {
		probe.Call(t, http.MethodPost, ingestPath, "healthz\nhealthz", "Content-Type", "text/plain").Want(t, http.StatusOK)
		assert.Equal(t, want, sources(t, bay.Admin, "")["probe"].Dropped)
	}
}

func TestEachSourceHasItsRateDelayAndTrouble(t *testing.T) {
	bay := newTable(t)
	shipper, late := token(t, bay, "shipper", "shop"), fmt.Sprintf(`{"ts":%d}`, bay.Config.Now().Add(-time.Hour).Unix())
	for range 2 { // a repeat stores nothing, and so counts no line
		shipper.Call(t, http.MethodPost, ingestPath, late+"\nno time", "Idempotency-Key", "k").Want(t, http.StatusOK)
	}
	sources(t, bay.Admin, "") // what is saved now must add up with what follows
	shipper.Call(t, http.MethodPost, ingestPath, `{"time":"2001-01-01"}`+"\n{broken\n{}\n"+strings.Repeat(`{"a":`, 40), "Content-Type", "application/json")
	shipper.Call(t, http.MethodPost, ingestPath+"?tz=nowhere", "x").Want(t, http.StatusBadRequest)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/limits", `{"domain_quotas": {"shop": 1}}`).Want(t, http.StatusOK)
	shipper.Call(t, http.MethodPost, ingestPath, "x\ny").Want(t, http.StatusTooManyRequests)
	bay.Admin.Ingest(t, "logs", "by hand")
	bay.Restart(t)

	all := sources(t, bay.Admin, "")
	got := all["shipper"]
	assert.Equal(t, flow.Origin{Via: "api", Kind: "token", Name: "shipper"}, got.Origin)
	assert.Equal(t, []int64{3, int64(len(late + "\nno time\n{}\n"))}, []int64{got.Lines, got.Bytes})
	assert.InDelta(t, 3.0/60, got.LinesPerSecond, 0.03)
	assert.InDelta(t, 3600, got.Delay.Mean, 120, "a line without a time has no delay")
	assert.Equal(t, map[string]int64{"expired": 1, "unreadable": 1, "too_large": 1, "over_quota": 2}, got.Rejected)
	assert.Equal(t, map[string]int64{"invalid": 1, "over_quota": 1, "unavailable": 0}, got.Refused)
	assert.Contains(t, got.Refusal, "daily quota")
	assert.Equal(t, int64(1), all[apptest.AdminEmail].Lines)
	assert.Nil(t, all[apptest.AdminEmail].Delay)
	assert.Empty(t, sources(t, bay.Member(t, "viewer@example.com", apptest.Team, "viewer"), "")["shipper"].Refusal)

	bay.Advance(2 * time.Hour)
	quiet := sources(t, bay.Admin, "1h")["shipper"]
	assert.Zero(t, quiet.Lines)
	assert.Equal(t, got.LastSeen, quiet.LastSeen)
	assert.Equal(t, int64(3), sources(t, bay.Admin, "24h")["shipper"].Lines)
	bay.Admin.Call(t, http.MethodGet, "/tables/logs/flow?window=1s", nil).Want(t, http.StatusBadRequest)

	bay.Advance(7 * day)
	require.NoError(t, bay.RunJobs(t.Context()))
	assert.Empty(t, sources(t, apptest.SignIn(t, bay.URL, apptest.AdminEmail), ""))
}

func TestASelectorFindsItsSourcesLinesOrSaysWhoSharesThem(t *testing.T) {
	bay := newTable(t)
	send := func(name string, places ...string) {
		var lines []string
		for _, place := range places {
			domain, host, _ := strings.Cut(place, "@")
			lines = append(lines, fmt.Sprintf(`{"domain":%q,"host":%q,"from":%q}`, domain, host, name))
		}
		token(t, bay, name, "").Ingest(t, "logs", lines...)
	}
	var pods []string
	for i := range 30 {
		pods = append(pods, fmt.Sprint("pods@pod-", i))
	}
	send("own", `my "shop"*@a`, "cart@b")
	send("left", "web@web-1", "api@web-1")
	send("right", "web@web-2")
	send("bare", "@")
	send("fleet", pods...)
	send("stray", "pods@pod-1")

	all := sources(t, bay.Admin, "")
	for _, name := range []string{"own", "left", "right", "bare"} {
		rows := bay.Admin.Search(t, "logs", all[name].Selector.Query).Rows
		assert.Len(t, rows, int(all[name].Lines), all[name].Selector.Query)
		for _, row := range rows {
			assert.Equal(t, name, row["from"])
		}
		assert.Empty(t, all[name].Selector.SharedWith)
	}
	assert.Equal(t, &flow.Selector{Query: "domain=pods", By: "host", SharedWith: []string{"stray"}}, all["fleet"].Selector)
}

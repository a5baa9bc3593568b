package search_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
)

func generate(count int, line func(i int) string) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = line(i)
	}
	return lines
}

func TestALargeTable(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", map[string]any{
		"columns": []map[string]string{{"name": "a", "type": "string"}, {"name": "b", "type": "string"}, {"name": "c", "type": "label"}},
		"indexes": []map[string]string{{"column": "a", "type": "tokenbf"}, {"column": "b", "type": "ngrambf"}, {"column": "c", "type": "text"}},
	})
	// More than the first slice of a search holds. Thousands share each timestamp, and the first few have a marker.
	const count = 700_000
	start := time.Now().Add(-20 * time.Hour).Unix()
	admin.Ingest(t, "logs", generate(count, func(i int) string {
		if i < 3 {
			return fmt.Sprintf(`{"ts":%d,"n":%d,"msg":"deadlock 连接 id=7x9","error":"hangup","trace":"tx-0","a":"aaa","b":"bbbb","c":"ccc"}`, start, i)
		}
		return fmt.Sprintf(`{"ts":%d,"n":%d,"msg":"fine %d","level":"%s","trace":"t%d"}`, start+int64(i/5000*500), i, i%7, map[bool]string{true: "error"}[i%20_000 == 5], i/10)
	})...)
	_, err := bay.Engine(t).ExecContext(t.Context(), "OPTIMIZE TABLE "+bay.Physical(t, "logs")+" FINAL")
	require.NoError(t, err)

	t.Run("indexes spare a search most of it", func(t *testing.T) {
		for _, query := range []string{
			"deadlock", "dead*", "*eadlo*", "连接", "7x9", "hangup", `"deadlock 连接"`, "7x9 OR 7x8", "deadlock OR nosuch", "error:hangup",
			"trace=tx-0", "trace:TX", "a:aaa", "b:*bbbb*", "c:ccc", "level=error", "level>=error",
		} {
			page := admin.Search(t, "logs", query)
			assert.Equal(t, map[bool]int{true: 35, false: 3}[strings.HasPrefix(query, "level")], page.Total, query)
			assert.Len(t, page.Rows, page.Total, query)
			assert.Less(t, page.Stats.RowsRead, count/5, query)
		}
	})

	t.Run("pages cross slices and equal timestamps", func(t *testing.T) {
		for _, order := range []string{"asc", "desc"} {
			var want, got []string
			for n := range count {
				if n < 3 || n >= 4990 && n <= 7100 || n%20_000 == 5 {
					want = append(want, fmt.Sprint(n))
				}
			}
			for _, row := range admin.AllRows(t, "logs", "deadlock OR level=error OR n:[4990 TO 7100]", "order", order, "limit", "500") {
				got = append(got, fmt.Sprint(row["n"]))
			}
			if order == "desc" {
				slices.Reverse(got)
			}
			assert.Equal(t, want, got, order)
		}
	})

	t.Run("a pasted list of ids", func(t *testing.T) {
		ids := generate(999, func(i int) string { return fmt.Sprint("t", 100+i) })
		assert.Equal(t, 9990, admin.Search(t, "logs", "trace:("+strings.Join(ids, " OR ")+")").Total)
	})

	slow := strings.Join(generate(200, func(i int) string { return fmt.Sprintf(`n~"^(\d|x%d)*y$"`, i) }), " OR ")
	t.Run("a closed connection cancels its query", func(t *testing.T) {
		engine := bay.Engine(t)
		running := func() bool {
			return apptest.Ask[int](t, engine, "SELECT count() FROM system.processes WHERE user = 'reader'") > 0
		}
		cancelled := func() int {
			return apptest.Ask[int](t, engine, "SELECT sum(value) FROM system.errors WHERE startsWith(name, 'QUERY_WAS_CANCELLED')")
		}
		before := cancelled()
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		go func() {
			_, _ = admin.Try(ctx, http.MethodGet, "/tables/logs/search?from=0&q="+url.QueryEscape(slow), nil)
		}()
		require.Eventually(t, running, time.Minute, 5*time.Millisecond)
		leave()
		require.Eventually(t, func() bool { return !running() }, time.Minute, 5*time.Millisecond)
		assert.Greater(t, cancelled(), before)
	})

	t.Run("time and memory are bounded", func(t *testing.T) {
		usual := bay.Config
		for says, limit := range map[string]func(*app.Config){
			"limit of 50ms":     func(cfg *app.Config) { cfg.QueryTime = 50 * time.Millisecond },
			"limit is 1000 KiB": func(cfg *app.Config) { cfg.QueryMemory = 1000 << 10 },
		} {
			bay.Config = usual
			limit(&bay.Config)
			bay.Restart(t)
			assert.Contains(t, bay.Admin.Get(t, "logs", "aggregate", "q", "NOT ("+slow+")", "by", "n").Want(t, http.StatusUnprocessableEntity).Body, says)
		}
	})
}

func TestAPageOfHugeLinesEndsEarly(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", nil)
	admin.Ingest(t, "logs", generate(14, func(i int) string { return fmt.Sprintf(`{"n":%d,"blob":"%s"}`, i, strings.Repeat("x", 4<<20-100)) })...)

	assert.Less(t, len(admin.Search(t, "logs", "").Rows), 14)
	rows := admin.AllRows(t, "logs", "")
	assert.Len(t, rows, 14)
	assert.Len(t, numbers(t, rows), 14)
}

func TestTheServerInjectsDomainAndTime(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", map[string]any{"retention_days": 0})
	admin.Ingest(t, "logs", generate(6, func(i int) string {
		return fmt.Sprintf(`{"n":%d,"time":"2024-03-01T10:0%[1]d:00Z","domain":"%s","msg":"x"}`, i, []string{"a", "b'"}[i%2])
	})...)
	for _, tc := range []struct {
		parameters []string
		want       []int
	}{
		{[]string{"from", "2024-03-01T10:01:00Z", "to", "2024-03-01T10:03:00Z"}, []int{1, 2}},
		{[]string{"from", "1709287260", "to", "1709287380001"}, []int{1, 2, 3}},
		{[]string{"from", "2024-03-01 15:49", "tz", "Asia/Kathmandu"}, []int{4, 5}},
		{[]string{"from", "0001-01-01T00:00:00Z", "to", "9999-01-01T00:00:00Z", "domain", "b'"}, []int{1, 3, 5}},
		{[]string{"from", ""}, []int{}},
	} {
		assert.Equal(t, tc.want, numbers(t, admin.Search(t, "logs", `x OR domain=a OR timestamp>"2020-01-01"`, tc.parameters...).Rows), tc.parameters)
	}
	for _, bad := range [][]string{
		{"from", "yesterday"}, {"from", "now", "to", "now-1h"}, {"limit", "10001"}, {"order", "up"}, {"cursor", "AAAA"}, {"tz", "Nowhere"}, {"q", "timestamp>soon"},
	} {
		assert.Contains(t, admin.Get(t, "logs", "search", bad...).Want(t, http.StatusBadRequest).Body, `"field":"`+bad[0]+`"`)
	}
}

func TestAnUnknownFieldDrawsAWarning(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", nil)
	admin.Ingest(t, "logs", `{"status":200}`)
	assert.Empty(t, admin.Search(t, "logs", "status=200 host:x").Warnings)
	assert.Equal(t, []string{`No line has a field named "Statsu". The nearest name is "status". To find that text, put it in quotes: "Statsu=200"`},
		admin.Search(t, "logs", "Statsu=200").Warnings)
}

func TestATableNamesItsOwnSearchFields(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", map[string]any{"search_fields": []string{"req", "host"}})
	admin.Ingest(t, "logs", `{"n":1,"msg":"hit"}`, `{"n":2,"req":{"path":"/hit"}}`, `{"n":3,"host":"hit-1"}`, `{"n":4,"error":"hit","request":"hit"}`)
	assert.Equal(t, []int{2, 3}, numbers(t, admin.Search(t, "logs", "hit").Rows))
}

func TestAggregates(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", map[string]any{"retention_days": 0})
	// Berlin's clocks went forward on the 31st, so that day ended at 22:00 UTC.
	admin.Ingest(t, "logs",
		`{"time":"2024-03-30T23:00:00Z","app":"a","ms":1,"user":"x"}`, `{"time":"2024-03-31T21:59:59Z","app":"a","ms":"4","user":7}`,
		`{"time":"2024-03-31T22:00:00Z","app":"a","ms":10,"user":"x"}`, `{"time":"2024-03-31T22:00:00Z","ms":"slow"}`)
	for want, parameters := range map[string][]string{
		`[{"by":{},"values":[4,15,5,1,10,2,4]}]`: {
			"metric", "count", "metric", "sum(ms)", "metric", "avg(ms)", "metric", "min(ms)", "metric", "max(ms)", "metric", "uniq(user)", "metric", "p50(ms)",
		},
		`[{"by":{"domain":"a"},"values":[3,10]},{"by":{"domain":null},"values":[1,null]}]`: {"by", "domain", "metric", "count", "metric", "p99.9(ms)"},
		`[{"by":{"user":"x"},"values":[2]}]`:                                               {"by", "user", "limit", "1"},
		`[{"by":{},"start":"2024-03-31T22:00:00Z","values":[10]},{"by":{},"start":"2024-03-30T23:00:00Z","values":[5]}]`: {
			"metric", "sum(ms)", "interval", "1d", "tz", "Europe/Berlin", "from", "2024-03-20", "to", "2024-04-05",
		},
		`[{"by":{},"values":[0,null]}]`: {"q", "nothing", "metric", "count", "metric", "max(ms)"},
		`[]`:                            {"q", "nothing", "by", "nosuch"},
	} {
		assert.Contains(t, admin.Get(t, "logs", "aggregate", parameters...).Want(t, http.StatusOK).Body, `"groups":`+want)
	}
	for _, bad := range [][]string{{"metric", "median(ms)"}, {"metric", "p101(ms)"}, {"metric", "sum()"}, {"interval", "1s"}, {"interval", "soon"}} {
		admin.Get(t, "logs", "aggregate", bad...).Want(t, http.StatusBadRequest)
	}
	assert.JSONEq(t, `{"values":[{"value":1,"count":1},{"value":10,"count":1}]}`, admin.Get(t, "logs", "values", "field", "ms", "prefix", "1").Body)
}

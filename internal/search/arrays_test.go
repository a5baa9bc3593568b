package search_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestCountingWhatASearchWouldFind(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", map[string]any{"retention_days": 0})
	admin.Ingest(t, "logs", `{"tags":["a","b","a"],"n":1}`, `{"tags":["a",null],"n":2}`, `{"tags":"a","n":4}`, `{"tags":[],"n":8}`)
	admin.Call(t, http.MethodPatch, "/tables/logs", `{"order_by":["host","timestamp"]}`).Want(t, http.StatusOK)
	admin.Ingest(t, "logs", `{"tags":["b",9007199254740993,1.5,true],"ids":[1,2,3],"n":16}`, `{"n":32,"msg":"bare"}`,
		// Santiago's clocks go from 24:00 on the 5th to 01:00 on the 6th.
		`{"ts":"2026-09-05T23:30:00-04:00","old":1}`, `{"ts":"2026-09-06T01:00:00-03:00","old":1}`)
	get := func(call string, parameters ...string) string {
		return admin.Get(t, "logs", call, parameters...).Want(t, http.StatusOK).Body
	}

	t.Run("an array is in the group of each element", func(t *testing.T) {
		assert.JSONEq(t, `{"values":[{"value":"a","count":3},{"value":"b","count":2}]}`, get("values", "field", "tags", "limit", "2"))
		assert.JSONEq(t, `{"values":[{"value":"b","count":2}]}`, get("values", "field", "tags", "prefix", "b", "limit", "1"))
		groups := get("aggregate", "by", "tags", "metric", "sum(n)")
		for _, group := range []string{`null},"values":[40]`, `"b"},"values":[17]`, `9007199254740993},"values":[16]`, `1.5},"values":[16]`, `true},"values":[16]`, `"a"},"values":[7]`} {
			assert.Contains(t, groups, `{"tags":`+group)
		}
		assert.Contains(t, get("series", "by", "tags", "metric", "sum(n)", "limit", "2", "interval", "3640d", "from", "now-1h"), `"other":{"points":[[6]]}`)
		assert.Contains(t, get("facets", "find", "tags", "top", "1"), `"top":[{"value":"a","count":3,`)
		assert.Contains(t, get("facets", "field", "tags", "top", "1"), `"top":[{"value":"a","count":3,`)
		assert.Contains(t, get("aggregate", "metric", "uniq(ids)"), `"values":[3]`)
		assert.Contains(t, get("aggregate", "metric", "sum(ids)"), `is of type array`)
	})

	t.Run("a day whose midnight is skipped starts with its first hour", func(t *testing.T) {
		days := get("aggregate", "interval", "1d", "tz", "America/Santiago", "from", "2026-09-05", "to", "2026-09-08")
		assert.Contains(t, days, `"start":"2026-09-05T04:00:00Z","values":[1]`)
		assert.Contains(t, days, `"start":"2026-09-06T04:00:00Z","values":[1]`)
		assert.Contains(t, get("search", "tz", "America/Santiago", "from", "2026-09-06", "to", "2026-09-07"), `"total":1,`)
	})

	t.Run("fields are those of the lines asked for", func(t *testing.T) {
		assert.Contains(t, get("fields"), `"old"`)
		assert.NotContains(t, get("fields", "from", "now-1h"), `"old"`)
		assert.NotContains(t, get("fields", "q", "bare"), `"tags"`)
		assert.Contains(t, get("fields", "q", "n=4"), `{"name":"tags","types":["string"]`)
	})

	t.Run("a bound on arrival is named as the cause", func(t *testing.T) {
		hints, _ := hintsFor(t, admin, url.Values{"table": {"logs"}, "q": {"bare"}, "arrived_to": {"now-1h"}})
		assert.Equal(t, []string{"other_arrivals 1"}, hints)
	})
}

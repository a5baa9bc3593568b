package search_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestSeries(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", map[string]any{"retention_days": 0})
	send := func(minute, times int, fields string) {
		admin.Ingest(t, "logs", generate(times, func(int) string { return fmt.Sprintf(`{"ts":"2020-03-01T10:%02d:00Z",%s}`, minute, fields) })...)
	}
	// The number 200 is the largest group, though not in the last minute. A search for it would find the text too.
	send(0, 9, `"status":200,"ms":10`)
	send(0, 5, `"ms":20`)
	admin.Call(t, http.MethodPatch, "/tables/logs", `{"columns":[{"name":"ms","type":"float"}]}`).Want(t, http.StatusOK)
	send(2, 1, `"status":200,"ms":30`)
	send(2, 4, `"status":"200","ms":40`)
	send(2, 3, `"status":[404],"ms":50`)
	send(1, 2, `"status":true,"ms":60`)
	send(1, 1, `"status":"=1+1","ms":-70`)
	get := func(call string, parameters ...string) apptest.Answer {
		return admin.Get(t, "logs", call, append(parameters, "from", "2020-03-01T10:00:00Z", "to", "2020-03-01T10:03:00Z")...)
	}
	series := func(parameters ...string) (answer map[string]json.RawMessage) {
		require.NoError(t, json.Unmarshal([]byte(get("series", parameters...).Want(t, http.StatusOK).Body), &answer))
		return answer
	}

	t.Run("are whole, with zeros or gaps, and the rest as one", func(t *testing.T) {
		found := series("by", "status", "metric", "count", "metric", "p50(ms)", "interval", "1m", "limit", "2")
		assert.JSONEq(t, `[
			{"by":{"status":200}, "values":[10,10], "points":[[9,0,1],[10,null,30]]},
			{"by":{"status":null}, "values":[5,20], "points":[[5,0,0],[20,null,null]]}]`, string(found["series"]))
		assert.JSONEq(t, `{"points":[[0,3,7],[null,60,40]]}`, string(found["other"]))
	})

	t.Run("hold each line once, at every limit", func(t *testing.T) {
		type counts struct{ Points [][]int }
		for limit := 1; limit <= 7; limit++ {
			var found struct {
				Series []counts
				Other  *counts
			}
			get("series", "by", "status", "by", "host", "interval", "1m", "limit", fmt.Sprint(limit)).Want(t, http.StatusOK).Decode(t, &found)
			require.Equal(t, limit < 6, found.Other != nil)
			if found.Other != nil {
				found.Series = append(found.Series, *found.Other)
			}
			sums := make([]int, 3)
			for _, group := range found.Series {
				for bucket, count := range group.Points[0] {
					sums[bucket] += count
				}
			}
			assert.Equal(t, []int{14, 3, 8}, sums, "limit %d", limit)
		}
	})

	t.Run("have buckets that fit, on the zone's clock", func(t *testing.T) {
		assert.JSONEq(t, `"2s"`, string(series()["interval"]))
		assert.JSONEq(t, `"1m"`, string(series("interval", "1s", "buckets", "3")["interval"]))
		assert.JSONEq(t, `["2020-03-01T09:15:00Z","2020-03-01T10:15:00Z"]`, string(series("interval", "1h", "tz", "+05:45")["edges"]))
	})

	t.Run("download as CSV that is safe in a spreadsheet", func(t *testing.T) {
		assert.Equal(t, "status,min(ms),avg(none)\ntrue,60,\n'=1+1,-70,\n",
			get("aggregate", "q", "ms=60 OR ms<0", "by", "status", "metric", "min(ms)", "metric", "avg(none)", "format", "csv").Body)
		assert.Equal(t, "start,status,count\n2020-03-01T11:00:00+01:00,200,10\n2020-03-01T11:00:00+01:00,(other),15\n",
			get("series", "by", "status", "interval", "1h", "limit", "1", "tz", "+01:00", "format", "csv").Body)
	})

	t.Run("refuse what cannot be answered", func(t *testing.T) {
		for _, bad := range [][]string{
			{"limit", "101"}, {"buckets", "-1"}, {"interval", "soon"}, {"interval", "1ms"}, {"metric", "p200(ms)"}, {"format", "xls"},
			{"limit", "100", "interval", "20ms", "metric", "count", "metric", "count"},
		} {
			get("series", bad...).Want(t, http.StatusBadRequest)
		}
	})
}

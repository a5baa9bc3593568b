package search_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func totalOf(t *testing.T, answer object) float64 {
	t.Helper()
	total, err := answer["total"].(json.Number).Float64()
	require.NoError(t, err)
	return total
}

func TestADayOfLinesIsReadInPart(t *testing.T) {
	const lines = 270_000
	bay := newStoppedBay(t)
	admin := bay.Admin
	admin.CreateTable(t, "shop", nil)
	admin.Ingest(t, "shop", generate(lines, func(i int) string {
		return fmt.Sprintf(`{"ts":%d,"ms":%d}`, bay.now().Add(-time.Duration(i+1)*(24*time.Hour/lines)).UnixMilli(), i%100)
	})...)
	_, err := bay.Engine(t).ExecContext(t.Context(), "OPTIMIZE TABLE "+bay.Physical(t, "shop")+" FINAL")
	require.NoError(t, err)
	const day = "from=now-24h&q=ms<50"

	t.Run("a sliding range reads only its edges", func(t *testing.T) {
		for _, call := range []string{"search?", "series?metric=p99(ms)&", "aggregate?metric=uniq(ms)&by=ms&"} {
			for range 2 {
				ask(t, admin, call+day)
				bay.pass(time.Second)
				admin.Ingest(t, "shop", `{"ms":1}`)
				bay.pass(time.Second)
			}
			cached, stats := ask(t, admin, call+day)
			afresh, cost := ask(t, admin, call+day+"&cache=false")
			assert.Equal(t, afresh, cached, call)
			assert.True(t, stats.Cached, call)
			assert.Less(t, stats.RowsRead, cost.RowsRead/5, call)
			// A batch is closed just after its sender is answered, and counts as a change until then.
			for start := time.Now(); stats.RowsRead > 0 && time.Since(start) < 10*time.Second; {
				_, stats = ask(t, admin, call+day)
			}
			assert.Zero(t, stats.RowsRead, call)
		}
	})

	t.Run("charts are sampled only where the table allows it", func(t *testing.T) {
		sampled := func(call string) bool {
			_, stats := ask(t, admin, call)
			return stats.Sampled
		}
		admin.Call(t, http.MethodPatch, "/tables/shop", object{"sampled_charts": true}).Want(t, http.StatusOK)
		assert.False(t, sampled("search?"+day), "under five million")
		admin.Call(t, http.MethodPatch, "/tables/shop", object{"sample_above": 100_000}).Want(t, http.StatusOK)

		exact, cost := ask(t, admin, "search?cache=false&sample=false&"+day)
		for _, cache := range []string{"false", "true", "true"} {
			estimate, stats := ask(t, admin, "search?cache="+cache+"&"+day)
			assert.True(t, stats.Sampled && !cost.Sampled)
			assert.InEpsilon(t, totalOf(t, exact), totalOf(t, estimate), 0.02)
			assert.Equal(t, exact["rows"], estimate["rows"])
		}
		const chart = "series?metric=count&metric=avg(ms)&interval=3h&cache=false&" + day
		var series [2]struct {
			Series []struct {
				Values []float64
				Points [][]float64
			}
			Stats struct {
				RowsRead int `json:"rows_read"`
			}
		}
		for i, sample := range []string{"false", "true"} {
			admin.Call(t, http.MethodGet, "/tables/shop/"+chart+"&sample="+sample, nil).Want(t, http.StatusOK).Decode(t, &series[i])
		}
		assert.True(t, sampled(chart))
		assert.InEpsilonSlice(t, series[0].Series[0].Values, series[1].Series[0].Values, 0.03)
		assert.InEpsilonSlice(t, series[0].Series[0].Points[0][:8], series[1].Series[0].Points[0][:8], 0.03)
		assert.Less(t, series[1].Stats.RowsRead, series[0].Stats.RowsRead*2/3)

		reader := bay.outsider(t, "support")
		admin.Call(t, http.MethodPut, "/tables/shop/grants/support", object{"hidden_fields": []string{"user"}}).Want(t, http.StatusCreated)
		_, stats := ask(t, reader, "search?"+day)
		assert.False(t, stats.Sampled)
		for _, call := range []string{"search?from=now-24h&q=ms<10", "series?metric=max(ms)&interval=3h&" + day, "aggregate?interval=3h&" + day} {
			assert.False(t, sampled(call), call)
		}
		file := "/tables/shop/" + chart + "&format=csv"
		assert.Equal(t, admin.Call(t, http.MethodGet, file+"&sample=false", nil).Body, admin.Call(t, http.MethodGet, file, nil).Want(t, http.StatusOK).Body)
	})

	t.Run("a size cap shows at once", func(t *testing.T) {
		const call = "search?sample=false&" + day
		before, _ := ask(t, admin, call)
		admin.Call(t, http.MethodPut, "/tables/shop/limits", object{"size_cap": 1}).Want(t, http.StatusOK)
		require.NoError(t, bay.RunJobs(t.Context()))
		after, _ := ask(t, admin, call)
		assert.Less(t, totalOf(t, after), totalOf(t, before)/2)
	})
}

func TestTimeRounding(t *testing.T) {
	bay := newStoppedBay(t)
	admin, reader := bay.Admin, bay.outsider(t, "support")
	admin.CreateTable(t, "shop", object{"time_rounding_seconds": 20})
	late := func(domain string) {
		admin.Ingest(t, "shop", jsonOf(object{"ts": bay.now().Add(-time.Minute).Truncate(time.Minute), "service": domain}))
	}
	total := func(call string) float64 {
		answer, _ := ask(t, reader, call)
		return totalOf(t, answer)
	}
	admin.Call(t, http.MethodPut, "/tables/shop/grants/support", object{}).Want(t, http.StatusCreated)
	late("pay")
	assert.Equal(t, 1.0, total("search?"))
	late("web")
	bay.pass(10 * time.Second)
	answer, stats := ask(t, reader, "search?")
	assert.Equal(t, 1.0, totalOf(t, answer))
	assert.Zero(t, stats.RowsRead)
	assert.Equal(t, new(bay.now().Truncate(20*time.Second)), stats.AsOf)
	assert.Equal(t, 2.0, total("search?cache=false"))
	assert.Equal(t, 2.0, total(fmt.Sprint("search?to=", bay.now().Unix())), "a range that does not end now is exact")

	bay.pass(10 * time.Second)
	assert.Equal(t, 2.0, total("search?"), "the line that was overlooked")
	admin.Call(t, http.MethodPut, "/tables/shop/grants/support", object{"domains": []string{"web"}}).Want(t, http.StatusOK)
	assert.Equal(t, 1.0, total("search?"), "rights are never rounded")

	for field, value := range (object{"time_rounding_seconds": -1, "sample_above": 10}) {
		assert.Contains(t, admin.Call(t, http.MethodPatch, "/tables/shop", object{field: value}).Want(t, http.StatusBadRequest).Body, field)
	}
}

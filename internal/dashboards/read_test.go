package dashboards_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

func shopLines(h hour) []string {
	return []string{
		h.line(1, `"msg":"early","host":"a","level":"info","ms":10`), h.line(2, `"msg":"early","host":"c","level":"info"`),
		h.line(31, `"msg":"one","host":"a","level":"info","ms":20`), h.line(32, `"msg":"two","host":"b","level":"error","ms":400`),
		h.line(33, `"msg":"three","host":"b","level":"info","ms":5`), h.line(55, `"msg":"four","host":"b","level":"error"`),
	}
}

func TestTransformsGapsAndComparison(t *testing.T) {
	h := pastHour()
	admin := bayWith(t, shopLines(h)...).Admin
	for _, tc := range []struct {
		metric models.PanelMetric
		want   string
	}{
		{models.PanelMetric{Metric: "count"}, "[3,0,1]"},
		{models.PanelMetric{Metric: "max(ms)"}, "[400,null,null]"},
		{models.PanelMetric{Metric: "count", Transform: models.Rate, Scale: 600}, "[3,0,1]"},
		{models.PanelMetric{Metric: "count", Query: "host=b -one -three", Transform: models.PartOfAll, Scale: 3}, "[1,null,3]"},
		{models.PanelMetric{Metric: "count", Transform: models.Cumulative}, "[3,3,4]"},
		{models.PanelMetric{Metric: "count", Transform: models.Difference}, "[null,-3,1]"},
	} {
		got := preview(t, admin, h.between(30, 60), models.Panel{Kind: models.HistogramPanel, Interval: "10m", Metrics: []models.PanelMetric{tc.metric}})
		assert.Equal(t, tc.want, asJSON(got.Points[0]), "%+v", tc.metric)
	}

	// The earlier period keeps the groups of the present one, though others led it.
	top := models.Panel{Kind: models.TermsPanel, Splits: []models.Split{{Field: "host", Size: 1}}}
	assert.Equal(t, []string{`b/{"values":[3],"earlier":{"values":[0]}}`, `(other)/{"values":[1],"earlier":{"values":[2]}}`},
		describe(preview(t, admin, h.between(30, 60)+"&compare=previous", top), ""))
	overTime := preview(t, admin, h.between(30, 60)+"&compare=29m", models.Panel{Kind: models.HistogramPanel, Interval: "10m"})
	assert.Equal(t, "[[2,0,0]]", asJSON(overTime.Earlier.Points))

	sorted := preview(t, admin, h.between(30, 60), models.Panel{Kind: models.TablePanel, Sort: "ms", Ascending: true})
	var messages []any
	for _, line := range sorted.Lines {
		messages = append(messages, line["message"])
	}
	assert.Equal(t, []any{"three", "one", "two", "four"}, messages)
}

func TestARateLeavesOutTheSecondsThatAreStillToCome(t *testing.T) {
	bay := bayWith(t)
	// A range of 30 days ends at the next tenth minute, which is nine minutes after this clock.
	start := time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)
	bay.Advance(time.Until(start.Add(time.Minute)))
	admin := apptest.SignIn(t, bay.URL, apptest.AdminEmail)
	admin.Ingest(t, "logs", hour{start}.line(0.5, `"msg":"one"`))
	perMinute := models.PanelMetric{Metric: "count", Transform: models.Rate, Scale: 60}
	points := preview(t, admin, "from=now-30d", models.Panel{Kind: models.HistogramPanel, Interval: "1d", Metrics: []models.PanelMetric{perMinute}}).Points[0]
	assert.InDelta(t, 1, *points[len(points)-1], 0.6)
}

func TestAViewNarrowsEveryPanelAndEachFailsAlone(t *testing.T) {
	h := pastHour()
	bay := bayWith(t, shopLines(h)...)
	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": "far"}).Want(t, http.StatusCreated)
	bay.Admin.Call(t, http.MethodPost, "/tables", object{"name": "secret", "team": "far"}).Want(t, http.StatusCreated)
	_, path := create(t, bay.Admin, object{
		"name": "Shop", "from": h.at(0), "to": h.at(60), "query": "-early", "variables": []object{{"field": "host", "default": []string{"b"}}},
		"panels": []object{
			{"kind": "hits"}, {"kind": "hits", "table": "secret"}, {"kind": "hits", "from": h.at(50)},
			{"kind": "stats", "metrics": []object{{"metric": "max(ms)"}}}, {"kind": "stats", "metrics": []object{{"metric": "min(ms)"}}},
		},
	})
	viewer := bay.Member(t, "viewer@example.com", apptest.Team, "viewer")
	for parameters, want := range map[string]string{
		"": "[3] [1] [400] [5]", "var.host=": "[4] [1] [400] [5]", "var.host=a&var.host=c&q=": "[3] [0] [20] [10]", "q=level:error&" + h.between(0, 40): "[1] [1] [400] [400]",
	} {
		p := panelsOf(t, viewer.Call(t, http.MethodGet, path+"/data?"+parameters, nil))
		assert.Equal(t, want, fmt.Sprint(asJSON(p[0].Values), " ", asJSON(p[2].Values), " ", asJSON(p[3].Values), " ", asJSON(p[4].Values)), parameters)
		require.NotNil(t, p[1].Error)
		assert.Contains(t, p[1].Error.Detail, `no table "secret"`)
	}
	assert.JSONEq(t, `{"values":[{"value":"b","count":3},{"value":"a","count":1}]}`, viewer.Call(t, http.MethodGet, path+"/values?field=host", nil).Body)
	for _, bad := range []string{"q=(", "from=soon", "compare=x", "refresh=x", "tz=nowhere"} {
		viewer.Call(t, http.MethodGet, path+"/data?"+bad, nil).Want(t, http.StatusBadRequest)
	}

	// Panels about one field share a read.
	read := func(panel string) (data group) {
		viewer.Call(t, http.MethodGet, path+"/data?q=one&var.host=&panel="+panel, nil).Want(t, http.StatusOK).Decode(t, &data)
		return data
	}
	assert.False(t, read("p4").Stats.Cached)
	assert.Zero(t, read("p5").Stats.RowsRead)
}

func TestEveryTableHasAnOverview(t *testing.T) {
	h, lines := pastHour(), []string{}
	for i := range 60 {
		lines = append(lines, h.line(float64(i), fmt.Sprintf(`"msg":"m","level":"info","status":%d,"took_ms":%d,"request":"r%[2]d","version":"one"`, 200+i%2, i)))
	}
	admin := bayWith(t, lines...).Admin
	ids := func(table string) (ids []string) {
		for _, panel := range panelsOf(t, admin.Call(t, http.MethodGet, "/tables/"+table+"/dashboard/data", nil)) {
			require.Nil(t, panel.Error, panel.ID)
			ids = append(ids, panel.ID+asJSON(panel.Values))
		}
		return ids
	}
	assert.Equal(t, []string{"lines[60]", "errors[0]", "error-share[0]", "levelsnull", "percentiles-took_msnull", "top-statusnull", "newestnull"}, ids("logs"))
	admin.CreateTable(t, "empty", nil)
	assert.Equal(t, []string{"lines[0]", "volumenull", "newestnull"}, ids("empty"))
}

func TestBoardsThatWereOpenedLatelyAreKeptWarm(t *testing.T) {
	for _, tc := range []struct {
		budget, since time.Duration
		warm          bool
	}{{time.Minute, 4 * 24 * time.Hour, true}, {time.Minute, 6 * 24 * time.Hour, false}, {0, 0, false}} {
		h := pastHour()
		bay := apptest.New(t, func(cfg *app.Config) { cfg.WarmBudget = tc.budget })
		bay.Admin.CreateTable(t, "logs", nil)
		_, path := create(t, bay.Admin, object{"name": "Shop", "from": h.at(0), "to": h.at(60), "panels": []object{{"kind": "terms", "splits": []object{{"field": "host"}}}}})
		panelsOf(t, bay.Admin.Call(t, http.MethodGet, path+"/data", nil))
		bay.Advance(tc.since)
		admin := apptest.SignIn(t, bay.URL, apptest.AdminEmail)
		admin.Ingest(t, "logs", shopLines(h)...)
		require.NoError(t, bay.RunJobs(t.Context()))
		got := panelsOf(t, admin.Call(t, http.MethodGet, path+"/data", nil))[0]
		assert.Len(t, got.Groups, 3)
		assert.Equal(t, tc.warm, got.Stats.RowsRead == 0, "%+v", tc)
	}
}

func TestAQuietTablesBoardIsStillWarmWhenItsRangeSteps(t *testing.T) {
	h := pastHour()
	bay := apptest.New(t, func(cfg *app.Config) { cfg.WarmBudget = time.Minute })
	bay.Admin.CreateTable(t, "logs", nil)
	bay.Admin.Ingest(t, "logs", h.line(0, `"host":"old"`), h.line(20*60, `"host":"new"`))
	_, path := create(t, bay.Admin, object{"name": "Shop", "from": "now-24h", "panels": []object{{"kind": "terms", "splits": []object{{"field": "host"}}}}})
	panelsOf(t, bay.Admin.Call(t, http.MethodGet, path+"/data", nil))
	bay.Advance(time.Until(time.Now().Truncate(time.Minute).Add(time.Minute)))
	require.NoError(t, bay.RunJobs(t.Context()))
	for _, warm := range []bool{true, false} {
		bay.Advance(time.Minute)
		got := panelsOf(t, bay.Admin.Call(t, http.MethodGet, path+"/data", nil))[0]
		assert.Equal(t, []string{`new/{"values":[1]}`}, describe(got, ""))
		assert.Equal(t, warm, got.Stats.RowsRead == 0)
	}
}

func TestARelativeRangeStepsAndHoldsTheNewestLine(t *testing.T) {
	now := time.Date(2027, 1, 4, 10, 0, 20, 0, time.UTC)
	for from, end := range map[string]time.Duration{"now-24h": 40 * time.Second, "now-1h": 2 * time.Second, "now-5m": time.Second, "now-10s": 0} {
		_, to := dashboards.View{From: from, Zone: time.UTC, Now: now}.Range()
		assert.Equal(t, end, to.Sub(now), from)
	}
}

package kibana_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/kibana"
	"github.com/logbay/logbay/models"
)

func withTables(t *testing.T) *apptest.Bay {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "web", nil)
	bay.Admin.CreateTable(t, "audit", nil)
	return bay
}

func TestEachPanelIsConvertedChangedOrSkipped(t *testing.T) {
	bay := withTables(t)
	const byTime = `date_histogram "isBucketed":true,"sourceField":"@timestamp","params":{"interval":"h"}`
	for _, c := range []struct{ panel, want, says string }{
		{classic("pie", kql("method.keyword:GET"), "count metric", `terms segment "field":"path.keyword","size":3,"orderBy":"1"`),
			`{"kind":"terms","display":"pie","query":"method=GET","metrics":[{"metric":"count"}],"splits":[{"field":"path","size":3,"hide_other":true}]}`, ""},
		{classic("line", "null", "count metric", `date_histogram segment "interval":"auto"`, `terms group "field":"host","size":2,"orderBy":"_key","order":"asc","otherBucket":true`),
			`{"kind":"histogram","display":"lines","metrics":[{"metric":"count"}],"splits":[{"field":"host","size":2,"order_by":"key","ascending":true}]}`, "chosen once"},
		{classic("metric", "null", `avg metric "field":"ms"`, `std_dev metric "field":"ms"`), `{"kind":"stats","display":"numbers","metrics":[{"metric":"avg(ms)"}]}`, "std_dev"},
		{lens(2, byTime, `formula "references":["c3"]`, `math "params":{"tinymathAst":{"name":"divide","args":["c4","c5"]}}`, `count "filter":`+kql("status>=500"), `count "sourceField":"Records"`),
			`{"kind":"histogram","display":"bars","interval":"1h","metrics":[{"metric":"count","query":"status>=500","transform":"share"}]}`, ""},
		{tsvb(`"type":"timeseries","series":[{"filter":` + kql("a:1") + `,"metrics":[{"type":"count"}]},{"metrics":[{"id":"x","type":"sum","field":"b"},{"type":"cumulative_sum","field":"x"}]}]`),
			`{"kind":"histogram","display":"lines","metrics":[{"metric":"count","query":"a=1"},{"metric":"sum(b)","transform":"cumulative"}]}`, ""},
		{tsvb(`"type":"metric","series":[{"metrics":[{"type":"count"}]}]`), `{"kind":"hits","display":"numbers","metrics":[{"metric":"count"}]}`, "only the last bucket"},
		{piped(`FROM web-* | WHERE a != "x" | STATS n = COUNT(*) BY host | SORT n DESC | LIMIT 5`),
			`{"kind":"terms","display":"table","query":"a:* a!=x","metrics":[{"metric":"count","label":"n"}],"splits":[{"field":"host","size":5,"missing":true,"hide_other":true}]}`, ""},
		{classic("metric", `{"query":{"script":{}}}`, "count metric"), "", "script"},
		{scripted("timelion", "expression", `.es(index=web-*, q='a:"x, y"', metric=sum:b).label("B"), .es(index=web-*).color(red)`),
			`{"kind":"histogram","display":"lines","metrics":[{"metric":"sum(b)","label":"B","query":"a=\"x, y\""},{"metric":"count"}]}`, ""},
		{scripted("timelion", "expression", `.es(*).divide(2)`), "", "divide"},
		{scripted("vega", "spec", `{url: {%context%: true, %timefield%: "@timestamp", index: "web-*", body: {size: 0, aggs: {t: {composite: {size: 9, sources: [{s: {terms: {field: "a"}}}]}}}}}}`),
			`{"kind":"terms","display":"table","metrics":[{"metric":"count"}],"splits":[{"field":"a","size":10}]}`, "Vega"},
		{scripted("vega", "spec", `{url: {body: {query: {}}}}`), "", "Vega"},
		{tsvb(`"type":"timeseries","drop_last_bucket":1,"series":[{"formatter":"us,ms,2","metrics":[{"type":"avg","field":"took"}]}]`),
			`{"kind":"histogram","display":"lines","metrics":[{"metric":"avg(took)","unit":"us"}]}`, "last buckets"},
		{tsvb(`"type":"timeseries","series":[{"formatter":"m,h,","metrics":[{"type":"avg","field":"took"}]}]`),
			`{"kind":"histogram","display":"lines","metrics":[{"metric":"avg(took)"}]}`, "not in another unit"},
		{strings.Replace(lens(1, `count "sourceField":"Records"`), `"accessors"`, `"collapseFns":{"a":"","b":"sum"},"accessors"`, 1),
			`{"kind":"hits","display":"bars","metrics":[{"metric":"count"}]}`, "collapsed"},
		{classic("metric", kql("level:warn"), "count metric"), `{"kind":"hits","display":"numbers","query":"level=warn","metrics":[{"metric":"count"}]}`, "one spelling"},
		{classic("tile_map", "null", "count metric"), "", "map"},
		{lens(1, `formula "references":["c1"]`), "", "too often"},
		{`{"type":"lens","id":"gone"}`, "", "related objects"},
	} {
		report, board := imported(t, bay, "table=web", dashboard("d", "{}", c.panel))
		told := report.Dashboards[0].Panels[0]
		assert.Contains(t, strings.Join(told.Changes, " ")+told.Reason, c.says)
		if c.want == "" {
			assert.Equal(t, []kibana.SkippedPanel{{Dashboard: board.Name, Title: "Panel 1", Reason: told.Reason}}, report.Skipped)
			assert.Empty(t, board.Panels)
			continue
		}
		require.Len(t, board.Panels, 1, told.Reason)
		panel := board.Panels[0]
		assert.Equal(t, c.says == "", told.Status == kibana.Converted, told.Changes)
		assert.Contains(t, panel.Description, c.says)
		panel.ID, panel.Grid, panel.Description = "", models.Place{}, ""
		got, _ := json.Marshal(panel)
		assert.JSONEq(t, c.want, string(got))
	}
}

func TestEachPanelTellsOnceOfWhatTheBoardsQueryChanges(t *testing.T) {
	report, _ := imported(t, withTables(t), "table=web", dashboard("d", `{"query":`+kql("level:warn and message:a")+`}`, classic("metric", kql("message:b"), "count metric")))
	changes := report.Dashboards[0].Panels[0].Changes
	require.Len(t, changes, 2)
	assert.Contains(t, changes[0], "Words in message")
	assert.Contains(t, changes[1], "one spelling")
}

func TestAnExportKeepsItsReferencesFiltersAndLayout(t *testing.T) {
	bay := withTables(t)
	file := "\ufeff" + `{"type":"index-pattern","id":"p","attributes":{"title":"audit-*"}}
{"type":"search","id":"s","attributes":{"title":"Logins","columns":["user"],"sort":[["ms","asc"]],"kibanaSavedObjectMeta":{"searchSourceJSON":{"indexRefName":"i","query":"a:1 b:2"}}},"references":[{"name":"i","type":"index-pattern","id":"p"}]}
{"type":"visualization","id":"v","attributes":{"savedSearchRefName":"s0","visState":{"type":"metric","aggs":[{"type":"count","schema":"metric"}]},"kibanaSavedObjectMeta":{"searchSourceJSON":{"query":"c:3"}}},"references":[{"name":"s0","type":"search","id":"s"}]}
{"type":"dashboard","id":"main","references":[{"name":"1:r","type":"search","id":"s"},{"name":"q","type":"visualization","id":"v"}],"attributes":{"title":"Main","timeRestore":true,"timeFrom":"now-7d/d","timeTo":"now",
 "controlGroupInput":{"panelsJSON":{"x":{"explicitInput":{"fieldName":"env","selectedOptions":["test"],"exclude":true}}}},
 "kibanaSavedObjectMeta":{"searchSourceJSON":{"filter":[{"query":{"exists":{"field":"user"}}}]}},
 "panelsJSON":[{"panelIndex":"1","panelRefName":"r","gridData":{"x":8,"y":0,"w":40,"h":9}},{"panelRefName":"q"},{"type":"markdown","embeddableConfig":{"content":"[a](#/dashboard/other) [b](#/dashboard/gone)"}}]}}
` + dashboard("other", `{"filter":[{"geo_shape":{}}]}`, classic("metric", "null", "count metric")) + `{"exportedCount":5}`

	send(t, bay, "dry_run=true", file).Want(t, http.StatusOK)
	report, board := imported(t, bay, "table=web&map=audit-*=audit", file)
	assert.Equal(t, []string{"Main", "audit", "user:* env!=test", "now-7d"}, []string{board.Name, board.Table, board.Query, board.From})
	assert.Equal(t, []models.BoardVariable{{Field: "env"}}, board.Variables)
	require.Len(t, board.Panels, 3)
	assert.Equal(t, models.Panel{
		ID: "p1", Title: "Logins", Kind: models.TablePanel, Grid: models.Place{X: 8, W: 40, H: 9}, Query: "a=1 OR b=2", Columns: []string{"timestamp", "user"}, Sort: "ms", Ascending: true,
	}, board.Panels[0])
	assert.Equal(t, "(a=1 OR b=2) c=3", board.Panels[1].Query)
	assert.Equal(t, fmt.Sprintf("[a](/boards/%d) b", report.Dashboards[1].ID), board.Panels[2].Markdown)
	assert.Equal(t, 3, report.Converted)
	require.Len(t, report.Skipped, 1)
	assert.Contains(t, report.Skipped[0].Reason, "dashboard's own filter")
	assert.Contains(t, report.Warnings[0], "a, b, c, env, ms, user")

	_, again := imported(t, bay, "table=web", file)
	assert.Equal(t, "Main (2)", again.Name)
	for _, c := range []struct{ parameters, file, cause string }{
		{"", file, "Name the table"},
		{"map=audit=web", file, "The file has: audit-*"},
		{"table=web", "", "has no dashboard"},
		{"table=web", "{}\n{\"type\":", "Line 2"},
		{"table=web", `{"type":"dashboard","attributes":{"panelsJSON":"[{"}}`, "not valid JSON"},
	} {
		assert.Contains(t, send(t, bay, c.parameters, c.file).Want(t, http.StatusBadRequest).Body, c.cause)
	}
	assert.Contains(t, send(t, bay, "dry_run=true", dashboard("empty", "{}")).Body, `"panels":[]`)
	send(t, bay, "table=none", file).Want(t, http.StatusNotFound)
}

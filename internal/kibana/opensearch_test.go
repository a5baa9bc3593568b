package kibana_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// pairing is a Kibana panel, and the request that stands for it. ours and theirs are paths to the same numbers in the two answers.
type pairing struct {
	name, panel, request string
	ours, theirs         []string
	tolerance            float64
}

func pairings() []pairing {
	agg := func(body string) string { return `"aggs":{"a":{` + body + `}}` }
	const hourly, buckets = `"date_histogram":{"field":"@timestamp","fixed_interval":"1h"}`, "aggregations.a.buckets.#."
	const byTime = `date_histogram "isBucketed":true,"sourceField":"@timestamp","params":{"interval":"1h"}`
	all := []pairing{
		{"histogram", lens(4, byTime, `count "sourceField":"Records"`, `average "sourceField":"ms"`, `count "filter":`+kql("status>=500")),
			agg(hourly + `,"aggs":{"m":{"avg":{"field":"ms"}},"f":{"filter":{"range":{"status":{"gte":500}}}}}`),
			[]string{"points"}, []string{buckets + "doc_count", buckets + "m.value", buckets + "f.doc_count"}, 0},
		{"histogram by terms", tsvb(`"type":"timeseries","interval":"1h","series":[{"split_mode":"terms","terms_field":"path","terms_size":"3",
			"metrics":[{"id":"x","type":"sum","field":"ms"},{"type":"cumulative_sum","field":"x"}]}]`),
			agg(`"terms":{"field":"path","size":3},"aggs":{"t":{` + hourly + `,"aggs":{"m":{"sum":{"field":"ms"}},"c":{"cumulative_sum":{"buckets_path":"m"}}}}}`),
			[]string{"groups.#.label", "groups.#.points"}, []string{buckets + "key", buckets + "t.buckets.#.c.value"}, 0},
		{"hits", classic("metric", "null", "count metric", `filters group "filters":[{"input":`+kql("not user:*")+`},{"input":`+kql("status:(404 or 500) and tags:t1")+`}]`),
			agg(`"filters":{"filters":[{"bool":{"must_not":{"exists":{"field":"user"}}}},{"bool":{"filter":[{"terms":{"status":[404,500]}},{"term":{"tags":"t1"}}]}}]}`),
			[]string{"groups.#.values"}, []string{buckets + "doc_count"}, 0},
		{"percentiles", classic("metric", "null", `percentiles metric "field":"ms","percents":[50,95,99]`),
			agg(`"percentiles":{"field":"ms","percents":[50,95,99],"keyed":false}`), []string{"values"}, []string{"aggregations.a.values.#.value"}, 0.02},
		{"ranges", classic("table", "null", "count metric", `range bucket "field":"ms","ranges":[{"to":100},{"from":50,"to":500},{"from":500}]`),
			agg(`"range":{"field":"ms","ranges":[{"to":100},{"from":50,"to":500},{"from":500}]}`), []string{"groups.#.values"}, []string{buckets + "doc_count"}, 0},
		{"steps", classic("table", "null", "count metric", `histogram bucket "field":"ms","interval":250`),
			agg(`"histogram":{"field":"ms","interval":250}`), []string{"groups.#.key", "groups.#.values"}, []string{buckets + "key", buckets + "doc_count"}, 0},
		{"stats", lens(6, `count "sourceField":"ms"`, `min "sourceField":"ms"`, `max "sourceField":"ms"`, `average "sourceField":"ms"`, `sum "sourceField":"ms"`, `last_value "dataType":"number","sourceField":"ms"`),
			`"aggs":{"a":{"stats":{"field":"ms"}},"f":{"filter":{"exists":{"field":"ms"}},"aggs":{"l":{"top_hits":{"size":1,"sort":{"@timestamp":"desc"}}}}}}`,
			[]string{"values"}, []string{"aggregations.a.[count,min,max,avg,sum]", "aggregations.f.l.hits.hits.0._source.ms"}, 0},
		{"terms with other", classic("pie", "null", "count metric", `terms segment "field":"path","size":4,"orderBy":"1","otherBucket":true`),
			agg(`"terms":{"field":"path","size":4}`), []string{"groups.#.values"}, []string{buckets + "doc_count", "aggregations.a.sum_other_doc_count"}, 0},
		{"terms, some missing", classic("pie", "null", "count metric", `terms segment "field":"user","size":1,"orderBy":"1","otherBucket":true,"missingBucket":true`),
			agg(`"terms":{"field":"user","size":1,"missing":"none"}`), []string{"groups.#.values"}, []string{buckets + "doc_count", "aggregations.a.sum_other_doc_count"}, 0},
		{"nested terms of an array", classic("table", "null", `sum metric "field":"ms"`, `terms bucket "field":"tags","size":3,"orderBy":"1"`, `terms bucket "field":"status","size":2,"orderBy":"_key","order":"asc"`),
			agg(`"terms":{"field":"tags","size":3,"order":{"m":"desc"}},"aggs":{"m":{"sum":{"field":"ms"}},"b":{"terms":{"field":"status","size":2,"order":{"_key":"asc"}},"aggs":{"m":{"sum":{"field":"ms"}}}}}`),
			[]string{"groups.#.label", "groups.#.groups.#.key", "groups.#.groups.#.values"}, []string{buckets + "key", buckets + "b.buckets.#.key", buckets + "b.buckets.#.m.value"}, 0},
		{"uniq", lens(1, `unique_count "sourceField":"user"`), agg(`"cardinality":{"field":"user"}`), []string{"values"}, []string{"aggregations.a.value"}, 0.02},
		{"table", `{"type":"search","embeddableConfig":{"attributes":{"kibanaSavedObjectMeta":{"searchSourceJSON":{"query":"status:500"}}}}}`,
			`"size":50,"sort":{"@timestamp":"desc"},"query":{"term":{"status":500}}`, []string{"lines.#.n"}, []string{"hits.hits.#._source.n"}, 0},
	}
	for _, text := range []string{
		`status:404 path:"/p1"`, `status:404 AND tags:t1 OR tags:t2`, `status:404 OR NOT tags:t1`, `+tags:t1 -status:(404 OR 500) user:u1`, `path:\/p1?`, `path:/.p[12]/`,
		`ms:[100 TO 200} AND _exists_:user`, `ms:>900`, `ip:"10.4.0.0/14"`, `message:(Timeout refused)`, `message:"connection refused"`, `message:conn*`,
	} {
		all = append(all, pairing{text, classic("metric", `{"language":"lucene","query":`+quoted(text)+`}`, "count metric"),
			`"query":{"query_string":{"query":` + quoted(text) + `}}`, []string{"values"}, []string{"hits.total.value"}, 0})
	}
	return all
}

func generatedLines(start time.Time) (lines []string) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 6000 {
		var optional string
		if random.IntN(4) > 0 {
			optional = fmt.Sprintf(`,"user":"u%d","ms":%.2f`, random.IntN(4000), 1000*random.Float64()*random.Float64())
		}
		lines = append(lines, fmt.Sprintf(`{"@timestamp":%q,"n":%d,"message":%q,"path":"/p%d","status":%d,"tags":["t%d","t%d"],"ip":"10.%d.0.1"%s}`,
			start.Add(time.Duration(n)*3600*time.Millisecond).Format(time.RFC3339Nano), n, []string{"connection refused", "Refused: connection timeout", "done"}[random.IntN(3)],
			random.IntN(1+random.IntN(15)), []int{200, 200, 302, 404, 500}[random.IntN(5)], random.IntN(5), random.IntN(3), random.IntN(12), optional))
	}
	return lines
}

func leaves(answer gjson.Result, paths ...string) (all []gjson.Result) {
	for _, path := range paths {
		for _, value := range answer.Get(path).Array() {
			if value.IsArray() {
				all = append(all, leaves(value, "@this")...)
			} else {
				all = append(all, value)
			}
		}
	}
	return all
}

func TestImportedPanelsShowWhatOpenSearchDoes(t *testing.T) {
	node, bay := startOpenSearch(t), withTables(t)
	start := time.Now().UTC().Truncate(time.Hour).Add(-7 * time.Hour)
	lines := generatedLines(start)
	bay.Admin.Ingest(t, "web", lines...)
	node.call(t, http.MethodPut, "/web", `{"mappings":{"dynamic_templates":[{"strings":{"match_mapping_type":"string","mapping":{"type":"keyword"}}}],
		"properties":{"@timestamp":{"type":"date"},"message":{"type":"text"},"ms":{"type":"double"},"ip":{"type":"ip"}}}}`)
	const action = "{\"index\":{}}\n"
	require.False(t, node.call(t, http.MethodPost, "/web/_bulk?refresh=true", action+strings.Join(lines, "\n"+action)+"\n").Get("errors").Bool())

	for _, p := range pairings() {
		t.Run(p.name, func(t *testing.T) {
			report, board := imported(t, bay, "table=web", dashboard("d", "{}", p.panel))
			require.Empty(t, report.Skipped)
			path := fmt.Sprintf("/dashboards/%d/data?panel=p1&from=%d&to=%d", board.ID, start.Unix(), start.Add(6*time.Hour).Unix())
			ours := leaves(gjson.Parse(bay.Admin.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Body), p.ours...)
			theirs := leaves(node.call(t, http.MethodPost, "/web/_search", "{"+p.request+"}"), p.theirs...)
			require.NotEmpty(t, theirs)
			require.Len(t, ours, len(theirs))
			for i, want := range theirs {
				if want.Type == gjson.Number {
					assert.InDelta(t, want.Num, ours[i].Num, want.Num*cmp.Or(p.tolerance, 1e-9), "number %d", i)
				} else {
					assert.Equal(t, want.Str, ours[i].Str)
				}
			}
			t.Logf("%d values, the last %s against %s", len(ours), ours[len(ours)-1], theirs[len(ours)-1])
		})
	}
}

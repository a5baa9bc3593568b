package usersql_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/logdb"
)

func analyses(t testing.TB) []string {
	text, err := os.ReadFile("testdata/analyses.sql")
	require.NoError(t, err)
	return strings.Split(string(text), ";\n")
}

// twins is the same lines in Logbay's tables, and in plain ones of the same names that the engine reads directly.
type twins struct {
	admin  apptest.Client
	engine *logdb.DB
}

func newTwins(t testing.TB, layOut func(testing.TB, apptest.Client, string, []object)) twins {
	bay, random := apptest.New(t), rand.New(rand.NewPCG(1, 0))
	web := webLines(random, 3000)
	var jobs []object
	for _, line := range web {
		if line["trace_id"] != nil && random.IntN(4) == 0 {
			jobs = append(jobs, object{
				"timestamp": line["timestamp"], "domain": "worker", "level": pick(random, "info", "error"), "host": line["host"], "message": "job done",
				"trace_id": line["trace_id"], "queue": pick(random, "mail", "billing"), "payload": jsonOf(object{"kind": pick(random, "a", "b"), "size": random.IntN(90)}),
			})
		}
	}
	layOut(t, bay.Admin, "web", web)
	sendPlainly(t, bay.Admin, "jobs", jobs)

	engine, err := logdb.Open(t.Context(), bay.Config.ClickHouse, bay.Config.ClickHouseReader)
	require.NoError(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	create := func(name, fields string, lines []object) {
		columns := "timestamp DateTime64(9, 'UTC'), domain String, level String, host String, message String, " + fields
		require.NoError(t, engine.Exec(t.Context(), fmt.Sprintf("CREATE OR REPLACE TABLE %s (%s) ENGINE = MergeTree ORDER BY timestamp", name, columns)))
		var values []string
		for column := range strings.SplitSeq(fields, ", ") {
			field, of, _ := strings.Cut(column, " ")
			values = append(values, fmt.Sprintf("JSONExtract(line, '%s', '%s')", strings.Trim(field, "`"), of))
		}
		var texts []string
		for _, line := range lines {
			texts = append(texts, jsonOf(line))
		}
		for some := range slices.Chunk(texts, 500) {
			require.NoError(t, engine.Exec(t.Context(), fmt.Sprintf(`INSERT INTO %s SELECT parseDateTime64BestEffort(JSONExtractString(line, 'timestamp'), 9),
				JSONExtractString(line, 'domain'), JSONExtractString(line, 'level'), JSONExtractString(line, 'host'), JSONExtractString(line, 'message'), %s
				FROM (SELECT arrayJoin([%s]) AS line)`, name, strings.Join(values, ", "), logdb.QuoteAll(some))))
		}
		require.NoError(t, engine.Exec(t.Context(), "OPTIMIZE TABLE "+name+" FINAL"))
	}
	create("web", "bytes Nullable(Float64), cached Nullable(Bool), `client.ip` Nullable(String), duration_ms Nullable(Float64), path Nullable(String), "+
		"status Nullable(Float64), tags Array(String), trace_id Nullable(String), url Nullable(String), `user.id` Nullable(String)", web)
	create("jobs", "payload Nullable(String), queue Nullable(String), trace_id Nullable(String)", jobs)
	return twins{bay.Admin, engine}
}

func sendPlainly(t testing.TB, admin apptest.Client, table string, lines []object) {
	admin.CreateTable(t, table, object{"retention_days": 0})
	send(t, admin, table, lines)
}

func (w twins) directly(t testing.TB, sql string) logdb.Answer {
	direct, _, err := w.engine.ReadAnswer(t.Context(), sql, logdb.Settings{"session_timezone": "UTC"}, 100_000)
	require.NoError(t, err, sql)
	return direct
}

func TestAnalysesGiveWhatTheEngineGives(t *testing.T) {
	w, all := newTwins(t, sendInEveryLayout), analyses(t)
	require.GreaterOrEqual(t, len(all), 40)
	for i, sql := range all {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			want, got := w.directly(t, sql), ask(t, w.admin, sql)
			require.NotEmpty(t, want.Rows, sql)
			assert.Equal(t, rounded(t, want.Rows), rounded(t, got.Rows), sql)
			for i, column := range want.Columns {
				assert.Equal(t, column.Type, got.Columns[i].Type, sql)
				if !strings.ContainsAny(column.Name, "('") {
					assert.Equal(t, column.Name, got.Columns[i].Name, sql)
				}
			}
		})
	}
}

// BenchmarkTimeAdded compares each analysis through the API with the same on plain tables through the driver.
// The tables are small, so the difference is all that Logbay adds: HTTP, rights, the rewrite, and the planning of what it wrote.
func BenchmarkTimeAdded(b *testing.B) {
	w, all := newTwins(b, sendPlainly), analyses(b)
	direct, through := make([][]time.Duration, len(all)), make([][]time.Duration, len(all))
	for b.Loop() {
		for i, sql := range all {
			start := time.Now()
			w.directly(b, sql)
			between := time.Now()
			post(b, w.admin, sql, object{"cache": false}).Want(b, 200)
			direct[i], through[i] = append(direct[i], between.Sub(start)), append(through[i], time.Since(between))
		}
	}
	median := func(times []time.Duration) time.Duration { return slices.Sorted(slices.Values(times))[len(times)/2] }
	var added, base []time.Duration
	for i := range all {
		added, base = append(added, median(through[i])-median(direct[i])), append(base, median(direct[i]))
	}
	b.ReportMetric(median(base).Seconds()*1000, "ms-direct-median")
	b.ReportMetric(median(added).Seconds()*1000, "ms-added-median")
	b.ReportMetric(slices.Max(added).Seconds()*1000, "ms-added-worst")
}

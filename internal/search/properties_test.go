package search_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

//nolint:gochecknoglobals // test flags
var (
	seed    = flag.Uint64("seed", 1, "seed of the generated lines and queries")
	queries = flag.Int("queries", 30, "generated queries to try")
)

// world is the same generated lines in tables of very different layouts.
type world struct {
	generator
	admin  apptest.Client
	lines  []map[string]any
	tables []string
}

func newWorld(t *testing.T) world {
	w := world{generator: generator{rand.New(rand.NewPCG(*seed, 0))}, admin: apptest.New(t).Admin, tables: []string{"maps", "promoted", "declared", "generations"}}
	start := time.Now().Add(-50 * time.Hour)
	var texts []string
	for n := range 160 {
		w.lines = append(w.lines, w.line(n, start.Add(time.Duration(w.IntN(48))*time.Hour).UTC()))
		texts = append(texts, jsonOf(w.lines[n]))
	}
	type list = []map[string]string
	declared := map[string]any{
		"columns": list{
			{"name": "a", "type": "int"}, {"name": "b", "type": "float"}, {"name": "c", "type": "string"}, {"name": "d", "type": "label"},
			{"name": "e", "type": "bool"}, {"name": "f", "type": "ip"}, {"name": "error", "type": "string"}, {"name": "it's", "type": "string"},
		},
		"order_by": []string{"a", "domain"},
		"indexes": list{
			{"column": "message", "type": "tokenbf"}, {"column": "message", "type": "ngrambf"}, {"column": "c", "type": "text"}, {"column": "c", "type": "bloom"},
			{"column": "d", "type": "tokenbf"}, {"column": "d", "type": "set"}, {"column": "it's", "type": "ngrambf"}, {"column": "a", "type": "minmax"},
			{"column": "b", "type": "bloom"}, {"column": "f", "type": "bloom"}, {"column": "level", "type": "set"}, {"column": "host", "type": "text"},
		},
	}
	// Each request is a part of its own until it is merged, and small parts give the indexes much to skip.
	send := func(table string, lines []string) {
		for some := range slices.Chunk(lines, 40) {
			w.admin.Ingest(t, table, some...)
		}
	}
	// promote sends enough lines to give most fields a column. They lie before the range that is searched.
	promote := func(table string) {
		var old []string
		for range 2500 {
			old = append(old, jsonOf(w.line(-1, start.Add(-5*24*time.Hour))))
		}
		w.admin.Ingest(t, table, old...)
		require.Contains(t, w.admin.Get(t, table, "fields").Body, `{"name":"a","types":["array","bool","number","string"],"storage":"promoted"}`)
	}
	w.admin.CreateTable(t, "maps", nil)
	send("maps", texts)

	w.admin.CreateTable(t, "promoted", nil)
	send("promoted", texts[:80])
	promote("promoted")
	send("promoted", texts[80:])

	w.admin.CreateTable(t, "declared", declared)
	send("declared", texts)

	w.admin.CreateTable(t, "generations", nil)
	promote("generations")
	send("generations", texts[:60])
	w.admin.Call(t, http.MethodPatch, "/tables/generations", declared).Want(t, http.StatusOK)
	send("generations", texts[60:120])
	w.admin.Call(t, http.MethodPatch, "/tables/generations", map[string]any{
		"columns": list{{"name": "a", "type": "string"}, {"name": "c", "type": "int"}}, "order_by": []string{"host"}, "indexes": list{},
	}).Want(t, http.StatusOK)
	send("generations", texts[120:])
	return w
}

func (w world) search(t *testing.T, table, query string, parameters ...string) apptest.Page {
	t.Helper()
	return w.admin.Search(t, table, query, append(parameters, "from", "now-3d", "limit", "1000")...)
}

func TestProperties(t *testing.T) {
	w := newWorld(t)

	t.Run("every layout gives back the lines that were sent", func(t *testing.T) {
		for _, table := range w.tables {
			rows := w.search(t, table, "").Rows
			require.Len(t, rows, len(w.lines))
			for _, row := range rows {
				sent := maps.Clone(w.lines[numbers(t, []map[string]any{row})[0]])
				// An empty core value is no value, so it is kept under another name.
				maps.DeleteFunc(row, func(name string, value any) bool {
					return name == "_id" || value == "" && slices.Contains([]string{"original.level", "original.domain", "original.host"}, name)
				})
				require.Equal(t, sent, row, table)
			}
		}
	})

	t.Run("every layout agrees with the oracle, and NOT finds the rest", func(t *testing.T) {
		for range *queries {
			text := syntax.Print(w.query(2))
			query, err := syntax.Parse(text)
			require.NoError(t, err, text)
			want := []int{}
			for n, line := range w.lines {
				if oracle(query, line) {
					want = append(want, n)
				}
			}
			for _, table := range w.tables {
				page := w.search(t, table, text)
				if got := numbers(t, page.Rows); !slices.Equal(want, got) {
					differs := func(n int) bool { return slices.Contains(want, n) != slices.Contains(got, n) }
					both := slices.Concat(got, want)
					t.Errorf("%q in %s finds %d lines, not %d; one that differs is %s", text, table, len(got), len(want), jsonOf(w.lines[both[slices.IndexFunc(both, differs)]]))
					break
				}
				bars := 0
				for _, bucket := range page.Histogram.Buckets {
					bars += bucket.Count
				}
				require.Equal(t, []int{len(want), len(want)}, []int{page.Total, bars}, "%q in %s", text, table)
			}
			table := pick(w.generator, w.tables...)
			rest := w.admin.Search(t, table, "NOT ("+text+")", "from", "now-3d", "limit", "1")
			assert.Equal(t, len(w.lines)-len(want), rest.Total, "NOT (%s) in %s", text, table)
		}
	})

	t.Run("a pipeline drops the lines that a search finds", func(t *testing.T) {
		var lines []string
		for _, line := range w.lines {
			lines = append(lines, jsonOf(line))
		}
		texts := []string{"timestamp>now-20h30m", "timestamp:[now-40h30m TO now-30h30m}", "-timestamp:*", "timestamp~\"T0\"", "timestamp=" + w.lines[0]["timestamp"].(string)}
		for range *queries * 2 {
			texts = append(texts, syntax.Print(w.query(2)))
		}
		for _, text := range texts {
			assert.Equal(t, numbers(t, w.search(t, "maps", text).Rows), droppedBy(t, text, lines), text)
		}
	})

	t.Run("a click on a value finds its line, or leaves it out", func(t *testing.T) {
		for range *queries / 2 {
			n := w.IntN(len(w.lines))
			name := pick(w.generator, slices.Sorted(maps.Keys(w.lines[n]))...)
			var value record.Value
			require.NoError(t, json.Unmarshal([]byte(jsonOf(w.lines[n][name])), &value))
			table := pick(w.generator, w.tables...)
			for keep, want := range map[bool]int{true: 1, false: 0} {
				query := fmt.Sprintf("n=%d %s", n, syntax.Filter(name, value, keep))
				assert.Equal(t, want, w.search(t, table, query).Total, "%s in %s", query, table)
			}
		}
	})

	t.Run("pages join up, in both orders", func(t *testing.T) {
		for _, table := range w.tables {
			whole := w.search(t, table, "-level:debug").Rows
			assert.Equal(t, whole, w.admin.AllRows(t, table, "-level:debug", "from", "now-3d", "limit", "37"), table)
			slices.Reverse(whole)
			assert.Equal(t, whole, w.admin.AllRows(t, table, "-level:debug", "from", "now-3d", "limit", "37", "order", "asc"), table)
		}
	})

	t.Run("every layout aggregates alike", func(t *testing.T) {
		for _, by := range append(fieldNames()[:7], "level", "str.a", "nosuch") {
			var first string
			for _, table := range w.tables {
				var answer struct{ Groups json.RawMessage }
				w.admin.Get(t, table, "aggregate", "from", "now-3d", "by", by, "interval", "1d", "tz", "Asia/Kathmandu",
					"metric", "count", "metric", "uniq(a)", "metric", "uniq(host)", "metric", "p50(b)", "metric", "max(c)", "metric", "avg(n)",
				).Want(t, http.StatusOK).Decode(t, &answer)
				if first == "" {
					first = string(answer.Groups)
				}
				require.JSONEq(t, first, string(answer.Groups), "by %s in %s", by, table)
			}
		}
	})
}

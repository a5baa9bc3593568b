package usersql_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/logdb"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// The generated lines lie in the six hours around a midnight.
const firstTime, lastTime = "2026-03-04T21:00:00Z", "2026-03-05T03:00:00Z"

type answer struct {
	Columns   []logdb.AnswerColumn
	Rows      [][]any
	Truncated bool
	Warnings  []string
	Stats     struct {
		RowsRead int `json:"rows_read"`
		Cached   bool
	}
}

func post(t testing.TB, client apptest.Client, sql string, more ...object) apptest.Answer {
	t.Helper()
	body := object{"sql": sql, "from": firstTime, "to": lastTime}
	for _, keys := range more {
		maps.Copy(body, keys)
	}
	return client.Call(t, http.MethodPost, "/sql", body)
}

func ask(t testing.TB, client apptest.Client, sql string, more ...object) (a answer) {
	t.Helper()
	got := post(t, client, sql, more...)
	require.Equal(t, http.StatusOK, got.Status, "%s\n%s", sql, got.Body)
	got.Decode(t, &a)
	return a
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// webLines are requests in the order of their times, which all differ. Some lack some fields.
func webLines(random *rand.Rand, count int) (lines []object) {
	start, _ := time.Parse(time.RFC3339, firstTime)
	for n := range count {
		path, took := pick(random, "/login", "/cart", "/pay", "/search"), random.IntN(1000)
		line := object{
			"timestamp": start.Add(time.Duration(n) * 6 * time.Hour / time.Duration(count)).Format(time.RFC3339Nano),
			"domain":    pick(random, "cart", "search", "payment"), "level": pick(random, "info", "info", "info", "warn", "error"),
			"host":    fmt.Sprint("web-", random.IntN(4)),
			"message": pick(random, "GET "+path, fmt.Sprintf("timeout after %d ms", took/100*100), "connection refused", "cache miss"),
		}
		for _, field := range []struct {
			name  string
			value any
		}{
			{"status", pick(random, 200, 200, 200, 301, 404, 500, 503)}, {"path", path}, {"duration_ms", float64(took) + 0.25}, {"bytes", random.IntN(50_000)},
			{"user.id", fmt.Sprint("u", random.IntN(60))}, {"cached", random.IntN(3) == 0}, {"trace_id", fmt.Sprint("t", n)},
			{"client.ip", fmt.Sprintf("10.0.%d.%d", random.IntN(3), random.IntN(200))}, {"tags", []string{"beta", "eu", "mobile"}[random.IntN(3):]},
			{"url", fmt.Sprintf("https://shop.example%s?page=%d", path, random.IntN(3))},
		} {
			if random.IntN(10) > 0 {
				line[field.name] = field.value
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func send(t testing.TB, admin apptest.Client, table string, lines []object) {
	t.Helper()
	var texts []string
	for _, line := range lines {
		texts = append(texts, jsonOf(line))
	}
	admin.Ingest(t, table, texts...)
}

// sendInEveryLayout leaves some lines in maps, some in promoted columns, and some in a later generation's declared ones.
func sendInEveryLayout(t testing.TB, admin apptest.Client, table string, lines []object) {
	t.Helper()
	admin.CreateTable(t, table, object{"retention_days": 0})
	send(t, admin, table, lines[:100])
	send(t, admin, table, lines[100:len(lines)-200])
	require.Contains(t, admin.Get(t, table, "fields").Body, `"storage":"promoted"`)
	admin.Call(t, http.MethodPatch, "/tables/"+table, object{"order_by": []string{"host"}, "columns": []object{
		{"name": "duration_ms", "type": "float"}, {"name": "path", "type": "label"}, {"name": "client.ip", "type": "ip"}, {"name": "cached", "type": "bool"},
	}}).Want(t, http.StatusOK)
	send(t, admin, table, lines[len(lines)-200:])
}

// rounded writes rows so that sums taken in another order are equal.
func rounded(t testing.TB, rows [][]any) []string {
	var plain [][]any
	require.NoError(t, json.Unmarshal([]byte(jsonOf(rows)), &plain))
	var lines []string
	for _, row := range plain {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = jsonOf(cell); slices.Contains([]byte("-0123456789"), cells[i][0]) {
				cells[i] = fmt.Sprintf("%.10g", cell)
			}
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}

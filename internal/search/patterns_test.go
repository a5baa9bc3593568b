package search_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

func patternsAt(t *testing.T, client apptest.Client, table string, parameters ...string) (found search.Patterns) {
	t.Helper()
	client.Get(t, table, "patterns", parameters...).Want(t, http.StatusOK).Decode(t, &found)
	return found
}

func sumOf(counts []uint64) (sum uint64) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// awkwardMessages fills a few templates with pieces that are special to regular expressions, searches or the engine.
func awkwardMessages(g generator, count int) []string {
	piece := func() string {
		return pick(g, "open", "Open", "user", "ann", "bob", "AND", "7", "-1.5", "x9", "10.0.0.1:80", "/a/b?c=d", `C:\d\`, "a.b.c", "KB", "Jan",
			"(", ")", "[", "]", "{2}", "=", ":", ",", `"`, "'", `\`, `\d`, "*", ".*", "$", "^", "|", "+", "?", "%", "_", "<*>",
			"连接", "超时", "，", "é", "ſ", "🙂", "\u00a0", "\x00", "\x07", "\v", " ", " ", " ", " ", " ", "  ", "\t", "\r", "\n")
	}
	templates := make([][]string, 8)
	for i := range templates {
		for range 2 + g.IntN(8) {
			templates[i] = append(templates[i], piece(), pick(g, " ", " ", ""))
		}
	}
	messages := []string{"", " \t", strings.Repeat("word (7) ", 20_000), strings.Repeat("长", 30_000), strings.Repeat(`"\`, 40_000), "deep" + strings.Repeat("\n\tat a.B", 9000)}
	for len(messages) < count {
		parts := slices.Clone(pick(g, templates...))
		for range g.IntN(3) {
			parts[g.IntN(len(parts))] = piece()
		}
		messages = append(messages, strings.Join(parts, ""))
	}
	return messages
}

func TestPropertiesOfPatterns(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "awkward", map[string]any{"search_fields": []string{"note"}})
	var lines []string
	for n, message := range awkwardMessages(g, 2*(*queries)) {
		at := time.Now().Add(-time.Duration(g.IntN(100)) * time.Minute)
		lines = append(lines, jsonOf(map[string]any{"time": at, "message": message, "n": n, "level": pick(g, "info", "error"), "note": pick(g, "a", "b", "c")}))
	}
	admin.Ingest(t, "awkward", lines...)

	from, to := time.Now().Add(-50*time.Minute-30*time.Second).Format(time.RFC3339), time.Now().Add(time.Minute).Format(time.RFC3339)
	for _, scope := range []struct {
		query string
		span  []string
	}{{"", nil}, {"a OR b", []string{"from", from, "to", to}}} {
		found := patternsAt(t, admin, "awkward", append(scope.span, "q", scope.query, "limit", "10000")...)
		require.False(t, found.Stats.Sampled)
		var covered []map[string]any
		for _, pattern := range found.Patterns {
			rows := admin.AllRows(t, "awkward", pattern.Query, append(scope.span, "histogram", "false")...)
			require.Len(t, rows, int(pattern.Count), pattern.Query)
			require.Equal(t, pattern.Count, sumOf(pattern.Sparkline))
			require.Equal(t, pattern.Count, pattern.Levels["info"]+pattern.Levels["error"])
			covered = append(covered, rows...)
		}
		require.ElementsMatch(t, numbers(t, admin.AllRows(t, "awkward", scope.query, scope.span...)), numbers(t, covered), "every line once")
	}
}

func TestPatternsAreComparedWithThePrecedingRange(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "jobs", nil)
	admin.CreateTable(t, "other", nil)
	send := func(table string, minutesAgo, count int, message string) {
		admin.Ingest(t, table, generate(count, func(i int) string {
			return jsonOf(map[string]any{"time": time.Now().Add(-time.Duration(minutesAgo) * time.Minute), "message": fmt.Sprintf(message, i)})
		})...)
	}
	send("jobs", 119, 100, "job %d done")
	send("jobs", 90, 4, "retry %d of the upload")
	send("jobs", 90, 1, "slow disk %d")
	send("jobs", 1, 110, "job %d done")
	send("jobs", 30, 60, "retry %d of the upload")
	send("jobs", 30, 4, "slow disk %d")
	send("jobs", 30, 1, "out of memory at %d")
	send("other", 30, 5, "job %d done")
	trends := func(parameters ...string) (list []string) {
		for _, pattern := range patternsAt(t, admin, "jobs", parameters...).Patterns {
			list = append(list, strings.TrimSpace(pattern.Pattern+" "+pattern.Trend))
		}
		return list
	}
	assert.Equal(t, []string{"job <*> done", "retry <*> of the upload rising", "slow disk <*>", "out of memory at <*> new"}, trends("from", "now-1h"))
	assert.Equal(t, []string{"out of memory at <*> new", "retry <*> of the upload rising"}, trends("from", "now-1h", "sort", "trend", "limit", "2"))
	assert.Equal(t, []string{"out of memory at <*> new"}, trends("from", "now-1h", "q", "memory"), "the table had lines, if not these")
	assert.Equal(t, []string{"out of memory at <*>"}, trends("from", "now-3h", "q", "memory"), "the table had no lines")
	assert.Equal(t, []string{"out of memory at <*>"}, trends("from", "now-115m", "q", "memory"), "the table had hardly begun")

	var both search.Patterns
	admin.Call(t, http.MethodGet, "/patterns?table=jobs&table=other", nil).Want(t, http.StatusOK).Decode(t, &both)
	assert.EqualValues(t, 115, both.Patterns[0].Count)
	assert.Contains(t, admin.Get(t, "jobs", "patterns", "q", "absent").Body, `"patterns":[]`)
	admin.Get(t, "jobs", "patterns", "sort", "size").Want(t, http.StatusBadRequest)
}

// TestGroupingAccuracy reads each *_structured.csv of Loghub in the folder LOGHUB. A line counts as right
// if its pattern's query finds exactly the lines that have its EventId.
func TestGroupingAccuracy(t *testing.T) {
	if os.Getenv("LOGHUB") == "" {
		t.Skip("set LOGHUB to a folder of Loghub's labelled samples")
	}
	files, _ := filepath.Glob(filepath.Join(os.Getenv("LOGHUB"), "*_structured.csv"))
	require.NotEmpty(t, files)
	admin := apptest.New(t).Admin
	var sum float64
	for i, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		require.NoError(t, err)
		content, event := slices.Index(rows[0], "Content"), slices.Index(rows[0], "EventId")
		var messages []string
		sizes := map[string]int{}
		for _, row := range rows[1:] {
			messages = append(messages, row[content])
			sizes[row[event]]++
		}
		table := fmt.Sprint("system", i)
		admin.CreateTable(t, table, nil)
		admin.Call(t, http.MethodPost, "/tables/"+table+"/ingest?format=none", strings.Join(messages, "\n")).Want(t, http.StatusOK)
		stored := admin.AllRows(t, table, "", "order", "asc", "limit", "10000")
		require.Len(t, stored, len(messages))
		events := map[any]string{}
		for n, row := range stored {
			events[row["_id"]] = rows[n+1][event]
		}
		right := 0
		for _, pattern := range patternsAt(t, admin, table, "limit", "10000").Patterns {
			found := admin.AllRows(t, table, pattern.Query, "limit", "10000", "histogram", "false")
			require.Len(t, found, int(pattern.Count), pattern.Query)
			label := events[found[0]["_id"]]
			if len(found) == sizes[label] && !slices.ContainsFunc(found, func(row map[string]any) bool { return events[row["_id"]] != label }) {
				right += len(found)
			}
		}
		accuracy := float64(right) / float64(len(messages))
		t.Logf("%.3f %s", accuracy, filepath.Base(file))
		sum += accuracy
	}
	t.Logf("%.3f on average", sum/float64(len(files)))
	assert.GreaterOrEqual(t, sum/float64(len(files)), 0.9)
}

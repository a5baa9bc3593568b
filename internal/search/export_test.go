package search_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestExport(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	export := func(table string, parameters ...string) string {
		return admin.Get(t, table, "export", parameters...).Want(t, http.StatusOK).Body
	}

	t.Run("sent back in, it gives the same lines", func(t *testing.T) {
		admin.CreateTable(t, "first", nil)
		admin.CreateTable(t, "second", nil)
		g := generator{rand.New(rand.NewPCG(*seed, 1))}
		admin.Ingest(t, "first", generate(600, func(i int) string { return jsonOf(g.line(i, time.Now().Add(-time.Hour))) })...)
		admin.Ingest(t, "first", `{"msg":"two ends\n\n","big":1e20,"whole":1e18,"empty":{},"_id":7,"time":"never"}`,
			`{"log":"{\"msg\":\"{\\\"still\\\":\\\"a message\\\"}\"}"}`, `{"_verbatim":true,"_verbatim":true}`, `{"service":"a","Level":30}`)
		exported := export("first", "order", "asc")
		assert.NotContains(t, exported, `"_id"`)
		admin.Ingest(t, "second", exported)
		rows := map[string][]map[string]any{}
		for _, table := range []string{"first", "second"} {
			rows[table] = admin.AllRows(t, table, "", "limit", "1000")
			for _, row := range rows[table] {
				delete(row, "_id")
			}
		}
		require.Len(t, rows["first"], 604)
		assert.Equal(t, rows["first"], rows["second"])
	})

	t.Run("CSV has the fields of the matching lines, and no formula", func(t *testing.T) {
		admin.CreateTable(t, "sheet", map[string]any{"retention_days": 0, "columns": []map[string]string{{"name": "n", "type": "int"}, {"name": "unused", "type": "int"}}})
		admin.Ingest(t, "sheet", `{"ts":1700000000,"msg":"=1+1","n":-5,"@a":"x,\"y\"\nz"}`, `{"msg":"other","b":1}`)
		cells, err := csv.NewReader(strings.NewReader(export("sheet", "format", "csv", "q", "-other", "tz", "+05:45"))).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, [][]string{
			{"timestamp", "domain", "level", "host", "message", "'@a", "n"},
			{"2023-11-15T03:58:20+05:45", "", "", "", "'=1+1", "x,\"y\"\nz", "-5"},
		}, cells)
		assert.Equal(t, "\ufeffb,message\n1,other\n", export("sheet", "format", "csv", "column", "b", "column", "message", "limit", "1", "bom", "true"))
		assert.Equal(t, "timestamp,domain,level,host,message\n", export("sheet", "format", "csv", "q", "nosuch"))
		assert.Empty(t, export("sheet", "q", "nosuch"))
		for _, bad := range [][]string{{"format", "xls"}, {"q", "("}, {"limit", "-1"}, {"order", "up"}} {
			assert.Empty(t, admin.Get(t, "sheet", "export", bad...).Want(t, http.StatusBadRequest).Header.Get("Content-Disposition"))
		}
	})

	// Several chunks, a burst within one nanosecond, and lines too large to read many of.
	const count = 110_000
	admin.CreateTable(t, "large", nil)
	start := time.Now().Add(-40 * time.Hour).Unix()
	admin.Ingest(t, "large", generate(count, func(i int) string {
		message := ""
		if i/12 == 500 {
			message = strings.Repeat("long ", 700_000)
		}
		return fmt.Sprintf(`{"ts":%d,"msg":"%s","n":%d}`, start+int64(min(i, 20_000)+max(0, i-90_000)), message, i)
	})...)

	t.Run("every line comes once, in order", func(t *testing.T) {
		for order, number := range map[string]func(int) int{"asc": func(i int) int { return i }, "desc": func(i int) int { return count - 1 - i }} {
			lines := strings.Split(strings.TrimSuffix(export("large", "order", order), "\n"), "\n")
			require.Len(t, lines, count)
			for i, line := range lines {
				require.True(t, strings.HasSuffix(line, fmt.Sprintf(`"n":%d}`, number(i))), i)
			}
		}
	})

	t.Run("one that breaks off says so", func(t *testing.T) {
		viewer := bay.Member(t, "viewer@example.com", apptest.Team, "viewer")
		response, err := viewer.Send(t.Context(), http.MethodGet, "/tables/large/export?from=0&order=asc", nil)
		require.NoError(t, err)
		defer response.Body.Close()
		admin.Call(t, http.MethodDelete, "/teams/"+apptest.Team+"/members/viewer@example.com", nil)
		body, err := io.ReadAll(response.Body)
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)
		assert.Contains(t, string(body[len(body)-200:]), "}\n\"THIS EXPORT IS INCOMPLETE. There is no table")
	})
}

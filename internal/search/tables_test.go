package search_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

func TestSeveralTablesAsOne(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	get := func(client apptest.Client, path string) (page apptest.Page) {
		client.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Decode(t, &page)
		return page
	}
	admin.CreateTable(t, "web", nil)
	admin.CreateTable(t, "api", map[string]any{"columns": []map[string]string{{"name": "n", "type": "int"}}})
	// Both tables then give out the same ids, to lines of the same time.
	require.NoError(t, bay.Records(t).Write(t.Context(), func(tx *gorm.DB) error {
		return tx.Exec("UPDATE tables SET last_line_id = ?", time.Now().Add(time.Hour).UnixNano()).Error
	}))
	at := time.Now().Add(-time.Minute).Unix()
	for first, table := range []string{"web", "api"} {
		admin.Ingest(t, table, generate(5, func(i int) string { return fmt.Sprintf(`{"ts":%d,"n":%d}`, at, 2*i+first) })...)
	}

	t.Run("pages miss and repeat nothing", func(t *testing.T) {
		for _, order := range []string{"asc", "desc"} {
			var got []int
			for cursor, more := "", true; more; {
				page := get(admin, "/search?table=api&table=web&limit=3&order="+order+"&cursor="+cursor)
				for i, n := range numbersInOrder(t, page.Rows) {
					assert.Equal(t, []string{"web", "api"}[n%2], page.Rows[i]["_table"])
				}
				got, cursor, more = append(got, numbersInOrder(t, page.Rows)...), page.NextCursor, page.NextCursor != ""
			}
			if order == "desc" {
				slices.Reverse(got)
			}
			assert.Equal(t, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, got)
		}
	})

	t.Run("the table is a field", func(t *testing.T) {
		assert.Equal(t, 3, get(admin, "/search?table=*&q=_table=api+n>4").Total)
		assert.Contains(t, admin.Call(t, http.MethodGet, "/aggregate?table=*&by=_table&metric=sum(n)", nil).Body,
			`[{"by":{"_table":"api"},"values":[25]},{"by":{"_table":"web"},"values":[20]}]`)
		assert.NotContains(t, admin.Search(t, "web", "").Rows[0], "_table")
	})

	t.Run("arrival narrows a read", func(t *testing.T) {
		assert.Equal(t, 10, get(admin, "/search?table=*&arrived_from=now").Total)
		assert.Zero(t, get(admin, "/search?table=*&arrived_to=now").Total)
	})

	t.Run("a trace is followed through the tables that one may read", func(t *testing.T) {
		const id = "4bf92f3577b34da6"
		admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": "others"}).Want(t, http.StatusCreated)
		admin.CreateTable(t, "secret", map[string]any{"team": "others"})
		old := time.Now().AddDate(0, 0, -3).Unix()
		admin.Ingest(t, "web", fmt.Sprintf(`{"ts":%d,"n":1,"traceId":%q}`, old, id), fmt.Sprintf(`{"n":0,"other":%q,"traceId":"x%[1]s"}`, id))
		admin.Ingest(t, "api", fmt.Sprintf(`{"ts":%d,"n":2,"http":{"request":{"id":%q}}}`, old+1, id), fmt.Sprintf(`{"n":3,"msg":"done [%s]"}`, id))
		admin.Ingest(t, "secret", fmt.Sprintf(`{"n":4,"trace_id":%q}`, id))
		assert.Equal(t, []int{1, 2, 3, 4}, numbersInOrder(t, get(admin, "/trace?id="+id).Rows))
		page := get(bay.Member(t, "viewer@example.com", apptest.Team, "viewer"), "/trace?id="+id)
		assert.Equal(t, []int{1, 2, 3}, numbersInOrder(t, page.Rows))
		assert.Empty(t, page.Warnings)
		assert.Empty(t, get(admin, "/trace?id=nothing").Rows)
	})

	admin.Call(t, http.MethodGet, "/search", nil).Want(t, http.StatusBadRequest)
	admin.Call(t, http.MethodGet, "/search?table=web&table=nosuch", nil).Want(t, http.StatusNotFound)
}

func TestTraceFieldNames(t *testing.T) {
	for _, name := range []string{"trace_id", "traceId", "TraceID", "trace.id", "dd.trace_id", "X-Request-Id", "http.request.id", "reqId", "req.id", "correlation_id", "@tr", "x-b3-traceid"} {
		assert.True(t, search.IsTraceField(name), name)
	}
	for _, name := range []string{"id", "user_id", "stack_trace", "request", "trace_id.length", "span_id", ""} {
		assert.False(t, search.IsTraceField(name), name)
	}
}

package search_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/app/apptest"
)

func messageOf(t *testing.T, event apptest.Event) string {
	t.Helper()
	var row struct{ Message string }
	require.Empty(t, event.Name, event.Data)
	require.NoError(t, json.Unmarshal([]byte(event.Data), &row))
	return row.Message
}

func TestTail(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin

	t.Run("follows arrival and not timestamps", func(t *testing.T) {
		admin.CreateTable(t, "late", map[string]any{"retention_days": 0})
		admin.Ingest(t, "late", "wanted but earlier")
		tail := admin.Open(t, "/tables/late/tail?q=wanted", "")
		admin.Ingest(t, "late", `{"msg":"wanted now"}`, "other", `{"msg":"wanted late","time":"2001-01-01T00:00:00Z"}`)
		assert.Equal(t, "wanted now", messageOf(t, tail.Next(t)))
		assert.Equal(t, "wanted late", messageOf(t, tail.Next(t)))

		again := admin.Open(t, "/tables/late/tail?q=wanted&last=2", "")
		assert.Equal(t, "wanted now", messageOf(t, again.Next(t)))
	})

	t.Run("misses and repeats nothing over reconnects and new columns", func(t *testing.T) {
		admin.CreateTable(t, "one", nil)
		admin.CreateTable(t, "two", nil)
		const senders, requests, lines, path = 6, 8, 25, "/tail?table=one&table=two"
		tail := admin.Open(t, path, "")
		var sending sync.WaitGroup
		for sender := range senders {
			sending.Go(func() {
				for request := range requests {
					body := strings.Join(generate(lines, func(i int) string { return fmt.Sprintf(`{"msg":"%d %d %d","f":"kept"}`, sender, request, i) }), "\n")
					answer, err := admin.Try(t.Context(), http.MethodPost, "/tables/"+[]string{"one", "two"}[sender%2]+"/ingest", strings.NewReader(body))
					assert.NoError(t, err)
					assert.Equal(t, http.StatusOK, answer.Status)
				}
			})
		}
		seen := map[string]bool{}
		for len(seen) < senders*requests*lines {
			event := tail.Next(t)
			require.False(t, seen[messageOf(t, event)], event.Data)
			require.Contains(t, event.Data, `"f":"kept"`)
			if seen[messageOf(t, event)] = true; len(seen)%170 == 0 {
				tail.Close()
				tail = admin.Open(t, path, event.ID)
			}
		}
		sending.Wait()
		admin.Ingest(t, "two", "the end")
		assert.Contains(t, tail.Next(t).Data, `"_table":"two","domain":"","level":"","host":"","message":"the end"`)
	})

	t.Run("counts what it skips", func(t *testing.T) {
		admin.CreateTable(t, "burst", nil)
		tail := admin.Open(t, "/tables/burst/tail?backlog=10&q=-odd", "")
		admin.Ingest(t, "burst", generate(200, func(i int) string { return strconv.Itoa(i) + strings.Repeat(" odd", i%2) })...)
		skipped := tail.Next(t)
		assert.Equal(t, apptest.Event{Name: "skipped", ID: skipped.ID, Data: `{"skipped":90}`}, skipped)
		for i := 180; i < 200; i += 2 {
			assert.Equal(t, strconv.Itoa(i), messageOf(t, tail.Next(t)))
		}
		assert.Equal(t, "180", messageOf(t, admin.Open(t, "/tables/burst/tail?q=-odd", skipped.ID).Next(t)))
	})

	t.Run("waits for a batch that commits late", func(t *testing.T) {
		admin.CreateTable(t, "slow", nil)
		admin.Ingest(t, "slow", "first")
		// A batch that is open, and that the settling job cannot close, stands for an insert that is still running.
		id := admin.Search(t, "slow", "").Rows[0]["_id"]
		records, engine, physical := bay.Records(t), bay.Engine(t), bay.Physical(t, "slow")
		exec := func(sql string, args ...any) {
			require.NoError(t, records.Write(t.Context(), func(tx *gorm.DB) error { return tx.Exec(sql, args...).Error }))
		}
		tail := admin.Open(t, "/tables/slow/tail", "")
		exec(`CREATE TRIGGER held BEFORE UPDATE ON batches WHEN old.id = -1 BEGIN SELECT raise(IGNORE); END`)
		exec(`INSERT INTO batches SELECT -1, generation_id, first_line_id + 1, 1, oldest, newest, true FROM batches WHERE first_line_id = ?`, id)
		admin.Ingest(t, "slow", "third")
		admin.Ingest(t, "one", "meanwhile")
		admin.Open(t, "/tables/one/tail?last=1", "").Next(t)
		_, err := engine.ExecContext(t.Context(), fmt.Sprintf("INSERT INTO %s (timestamp, _id, message) SELECT timestamp, _id + 1, 'second' FROM %[1]s WHERE message = 'first'", physical))
		require.NoError(t, err)
		exec(`DROP TRIGGER held; UPDATE batches SET open = false`)
		assert.Equal(t, "second", messageOf(t, tail.Next(t)))
		assert.Equal(t, "third", messageOf(t, tail.Next(t)))
	})

	t.Run("ends with the right to read", func(t *testing.T) {
		viewer := bay.Member(t, "viewer@example.com", apptest.Team, "viewer")
		signedOut := apptest.SignIn(t, bay.URL, "viewer@example.com")
		first, second := signedOut.Open(t, "/tables/one/tail", ""), viewer.Open(t, "/tables/one/tail", "")
		signedOut.Call(t, http.MethodPost, "/logout", nil)
		assert.Contains(t, first.Next(t).Data, `"status":401`)
		admin.Call(t, http.MethodDelete, "/teams/"+apptest.Team+"/members/viewer@example.com", nil)
		assert.Contains(t, second.Next(t).Data, `"status":404`)
	})

	t.Run("refuses bad input", func(t *testing.T) {
		for _, query := range []string{"q=(", "resume=x", "resume=1-2-3", "resume=1--5", "last=-1", "backlog=9999999"} {
			admin.Call(t, http.MethodGet, "/tables/one/tail?"+query, nil).Want(t, http.StatusBadRequest)
		}
	})

	t.Run("resumes after a restart", func(t *testing.T) {
		tail := admin.Open(t, "/tables/one/tail", "")
		admin.Ingest(t, "one", "before", "after")
		last := tail.Next(t)
		bay.Restart(t)
		assert.Equal(t, "after", messageOf(t, bay.Admin.Open(t, "/tables/one/tail", last.ID).Next(t)))
	})
}

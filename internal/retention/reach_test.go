package retention_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestWhatAnErasureReaches(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", nil)
	admin.Ingest(t, "logs", `{"user":{"email":"p@x.io"}}`, `{"user":[{"email":"p@x.io"}]}`, `{"a":[{"k":"line\nhunter"}]}`, `{"a":[{"k":"pa\"ss\\word"}]}`)

	t.Run("text beside an escape in an array", func(t *testing.T) {
		for _, query := range []string{`hunter`, `a:hunter`, `"pa\"ss\\word"`} {
			assert.EqualValues(t, 1, previewOf(t, admin, "logs", object{"query": query}).Lines, query)
		}
	})

	t.Run("a value that is also elsewhere draws a warning", func(t *testing.T) {
		named := admin.Call(t, http.MethodPost, "/tables/logs/erasure-preview", object{"query": "user.email=p@x.io"})
		assert.Contains(t, named.Body, "This leaves 1 line with that text")
		assert.EqualValues(t, 2, previewOf(t, admin, "logs", object{"query": `"p@x.io"`}).Lines)
	})

	t.Run("an export leaves no query in the audit log", func(t *testing.T) {
		admin.Get(t, "logs", "export", "q", "user.email=p@x.io").Want(t, http.StatusOK)
		entries := admin.Call(t, http.MethodGet, "/audit", nil).Body
		assert.Contains(t, entries, "table.export")
		assert.NotContains(t, entries, "p@x.io")
	})

	t.Run("a relative range stays that of the preview", func(t *testing.T) {
		request := object{"query": "*", "to": "now-10m"}
		request["confirmation"] = previewOf(t, admin, "logs", request).Confirmation
		bay.Advance(20 * time.Minute)
		assert.Contains(t, admin.Call(t, http.MethodPost, "/tables/logs/erasures", request).Body, `"lines":0`)
	})
}

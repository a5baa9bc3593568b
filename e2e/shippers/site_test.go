package shippers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const (
	usualLines = 500
	patience   = 2 * time.Minute
	text       = `order %d "paid" — 订单 \ ok`
)

// site is a server with a table, logs.
type site struct {
	*apptest.Bay
	t *testing.T
	// lines is how many the client sends. Line n is a warning from web-1, n milliseconds after start.
	lines int
	start time.Time
	// page is the table's, as it was when it showed token.
	page, token string
}

func newSite(t *testing.T) *site {
	t.Parallel()
	// Just before quotas start again, so that a client is told to wait for only a second.
	now := time.Now().UTC().Truncate(24 * time.Hour).Add(24*time.Hour - time.Second)
	s := &site{Bay: apptest.New(t, func(cfg *app.Config) { cfg.Now = func() time.Time { return now } }), t: t, lines: usualLines, start: now.Add(-time.Hour)}
	s.Admin.CreateTable(t, "logs", nil)

	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/tables/logs/tokens", strings.NewReader(url.Values{"name": {"shipper"}}.Encode()))
	require.NoError(t, err)
	req.Header = http.Header{"Authorization": {"Bearer " + s.Admin.Token}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	s.page = string(page)
	s.token = s.snippetAfter(`id="new-token"`)
	return s
}

// snippetAfter returns the first text to copy that the page has after marker.
func (s *site) snippetAfter(marker string) string {
	found := regexp.MustCompile(`(?s)` + marker + `.*?<pre[^>]*>(.*?)</pre>`).FindStringSubmatch(s.page)
	require.NotNil(s.t, found, marker)
	return html.UnescapeString(found[1])
}

func (s *site) timeOf(n int) time.Time { return s.start.Add(time.Duration(n) * time.Millisecond) }

// refuseAtFirst has the team be over its quota until a client has been turned away.
func (s *site) refuseAtFirst() {
	const team = "/teams/" + apptest.Team
	s.Admin.Call(s.t, http.MethodPut, team+"/quota", map[string]any{"daily_bytes": 1}).Want(s.t, http.StatusOK)
	s.Admin.CreateTable(s.t, "other", nil)
	s.Admin.Ingest(s.t, "other", "uses up the quota")
	lifted := make(chan struct{})
	s.t.Cleanup(func() { <-lifted })
	go func() {
		defer close(lifted)
		refused := regexp.MustCompile(`refused\w*":[1-9]`)
		for s.t.Context().Err() == nil && !refused.MatchString(s.Admin.Call(s.t, http.MethodGet, "/tables/logs/usage", nil).Body) {
			time.Sleep(50 * time.Millisecond)
		}
		assert.NoError(s.t, s.t.Context().Err(), "nothing was refused")
		s.Admin.Call(s.t, http.MethodPut, team+"/quota", map[string]any{"daily_bytes": 0})
	}()
}

// wantLines waits for all the lines, and checks that each is there once, with exactly these other columns and fields.
func (s *site) wantLines(others func(n int) map[string]any) {
	s.t.Helper()
	require.Eventually(s.t, func() bool { return s.Admin.Search(s.t, "logs", "", "limit", "1").Total >= s.lines }, patience, 100*time.Millisecond)
	rows := s.Admin.AllRows(s.t, "logs", "", "order", "asc", "limit", "10000")
	require.Equal(s.t, s.lines, len(rows))
	for n, row := range rows {
		want := others(n)
		want["_id"], want["timestamp"], want["message"] = row["_id"], s.timeOf(n).Format(time.RFC3339Nano), fmt.Sprintf(text, n)
		want["level"], want["host"] = "warn", "web-1"
		require.JSONEq(s.t, toJSON(s.t, want), toJSON(s.t, row))
	}
}

func toJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}

// need skips the test if an outside program is missing, except in CI.
func need(t *testing.T, missing error, cure string) {
	t.Helper()
	if missing != nil && os.Getenv("CI") == "true" {
		t.Fatal(missing)
	} else if missing != nil {
		t.Skipf("%v; %s", missing, cure)
	}
}

// node runs a script that imports an npm package, and gives it input as JSON.
func (s *site) node(npmPackage, script string, input any) {
	s.t.Helper()
	_, err := exec.LookPath("node")
	need(s.t, err, "install Node.js")
	_, err = os.Stat("../../node_modules/" + npmPackage)
	need(s.t, err, "run npm ci")
	const prelude = `import { readFileSync } from "node:fs"; const input = JSON.parse(readFileSync(0, "utf8"));`
	cmd := exec.CommandContext(s.t.Context(), "node", "--input-type=module", "--eval", prelude+script)
	cmd.Stdin = bytes.NewBufferString(toJSON(s.t, input))
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	require.Empty(s.t, string(output))
}

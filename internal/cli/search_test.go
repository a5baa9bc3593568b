package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const hostile = "=cmd() \x1b]0;title\a \u009b2J \u202e\rdisk\nnext"

// newShop returns a table with three lines, and the time of the first.
func newShop(t *testing.T) (*bay, time.Time) {
	t.Helper()
	b := newBay(t)
	at := time.Now().Add(-time.Minute).Truncate(time.Second).UTC()
	var body strings.Builder
	for i, line := range []map[string]any{
		{"msg": "disk full", "level": "error", "domain": "shop", "host": "a", "free": -1},
		{"msg": "health check of disk", "level": "info", "domain": "probe", "host": "b", "path": "/a b"},
		{"msg": hostile, "domain": "evil", "host": "c\x1b", "@k\x1b": "v"},
	} {
		line["time"] = at.Unix() + int64(i)
		require.NoError(t, json.NewEncoder(&body).Encode(line))
	}
	require.NoError(t, b.run(body.String(), "send").err)
	return b, at
}

func TestSearchText(t *testing.T) {
	b, at := newShop(t)
	stamp := at.In(time.FixedZone("", -8*3600)).Format("2006-01-02T15:04:05.000-07:00")
	got := b.run("", "search", "-health", "--tz", "-08:00", "disk", "-domain:evil")
	require.NoError(t, got.err)
	assert.Equal(t, stamp+" ERROR shop a disk full free=-1\n", got.stdout)
	assert.Equal(t, "Found 1 line.\n", got.stderr)

	got = b.run("", "search", "--limit", "1", "--domain", "shop", "--domain", "probe")
	assert.Regexp(t, `^\S+ INFO probe b health check of disk path="/a b"\n$`, got.stdout)
	assert.Equal(t, "Found 2 lines and printed 1 line. Use --limit 0 for all.\n", got.stderr)

	got = b.run("", "search", "fre:1")
	assert.Contains(t, got.stderr, "warning: ")
	assert.Contains(t, got.stderr, "Found 0 lines in the last hour.")
}

func TestSearchCSV(t *testing.T) {
	b, at := newShop(t)
	got := b.run("", "search", "--output", "csv", "--order", "asc", "--tz", "UTC")
	require.NoError(t, got.err)
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 4)
	assert.Equal(t, []string{"timestamp", "domain", "level", "host", "message", `'@k\x1b`, "free", "path"}, rows[0])
	assert.Equal(t, []string{at.Format(time.RFC3339), "shop", "error", "a", "disk full", "", "-1", ""}, rows[1])
	assert.True(t, strings.HasPrefix(rows[3][4], "'=cmd()"))
	assert.Equal(t, "Found 3 lines.\n", got.stderr)

	got = b.run("", "search", "--output", "csv", "--limit", "2", "--order", "asc")
	assert.Equal(t, 3, strings.Count(got.stdout, "\n"))
	assert.Equal(t, "Found 3 lines and printed 2 lines. Use --limit 0 for all.\n", got.stderr)
}

func TestSearchSeveralTables(t *testing.T) {
	b, _ := newShop(t)
	b.admin.CreateTable(t, "other", nil)
	b.admin.Ingest(t, "other", "disk replaced")
	for _, more := range []string{"other", "*"} {
		got := b.run("", "search", "--table", more, "full OR replaced")
		assert.Regexp(t, `^\S+ other disk replaced\n\S+ ERROR logs shop a disk full free=-1\n$`, got.stdout)
	}
	assert.Contains(t, b.run("", "export", "--table", "other", "replaced").stdout, `"_table":"other"`)
}

func TestLogTextCannotCommandTheTerminal(t *testing.T) {
	b, _ := newShop(t)
	for _, output := range []string{"text", "json", "csv"} {
		got := b.run("", "search", "--output", output)
		require.Contains(t, got.stdout, "title")
		assert.False(t, strings.ContainsAny(got.stdout, "\x1b\a\r\u009b\u202e"), "%q", got.stdout)
	}
	assert.Equal(t, hostile, b.rows()[2].Message, "JSON changes no value")
}

func TestSearchOnATerminal(t *testing.T) {
	b, _ := newShop(t)
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	screen, tty, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	shown := make(chan []byte)
	go func() {
		data, _ := io.ReadAll(screen) // a closed terminal ends with an error
		shown <- data
	}()
	require.NoError(t, execute(t.Context(), nil, tty, b.args("search", "disk")...).err)
	require.NoError(t, tty.Close())
	text := string(<-shown)
	assert.Contains(t, text, "\x1b[31mERROR\x1b[0m")
	assert.Contains(t, text, "\x1b[7mdisk\x1b[0m full")
	assert.Contains(t, text, "\n    next")
	assert.NotContains(t, text, "\x1b]")
}

func TestSearchPointsAtASyntaxError(t *testing.T) {
	b := newBay(t)
	for _, command := range []string{"search", "tail", "export"} {
		got := b.run("", command, "连接", `"open`)
		require.Error(t, got.err)
		assert.Equal(t, fmt.Sprintf("  连接 \"open\n  %5s^\n", ""), got.stderr)
	}
}

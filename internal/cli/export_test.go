package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/cli"
)

func TestExport(t *testing.T) {
	b, _ := newShop(t)
	long := strings.Repeat("x", 1<<20)
	b.admin.Ingest(t, "logs", long, `{"msg":"THIS EXPORT IS INCOMPLETE. Or, not\nat all"}`)

	got := b.run("", "export", "--order", "asc", "-fre:1")
	require.NoError(t, got.err)
	assert.Regexp(t, `^warning: .*fre.*\nExported 5 lines in \S+\n$`, got.stderr)
	assert.Equal(t, b.admin.Get(t, "logs", "export", "order", "asc").Body, got.stdout)

	path := filepath.Join(t.TempDir(), "out.CSV")
	got = b.run("", "export", "--file", path, "--order", "asc", "--column", "message", "--bom", "-health")
	require.NoError(t, got.err)
	assert.Empty(t, got.stdout)
	assert.Contains(t, got.stderr, "Exported 4 lines")
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(file))).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"\uFEFFmessage"}, {"disk full"}, {"'" + hostile}, {long}, {"THIS EXPORT IS INCOMPLETE. Or, not\nat all"}}, rows)

	assert.Contains(t, b.run("", "export", "absent").stderr, "add --from now-7d")
	require.ErrorContains(t, b.run("", "export", "--file", filepath.Join(path, "below")).err, "cannot write")
}

func TestExportOnATerminal(t *testing.T) {
	b, _ := newShop(t)
	b.admin.Ingest(t, "logs", strings.Repeat("x", 1<<20))
	onTerminal := func(run func(tty *os.File) error) string {
		front, tty, err := pty.Open()
		require.NoError(t, err)
		defer front.Close()
		shown := make(chan []byte)
		go func() {
			data, _ := io.ReadAll(front) // a closed terminal ends with an error
			shown <- data
		}()
		require.NoError(t, run(tty))
		require.NoError(t, tty.Close())
		return string(<-shown)
	}
	for _, format := range []string{"ndjson", "csv"} {
		text := onTerminal(func(tty *os.File) error {
			return execute(t.Context(), nil, tty, b.args("export", "--format", format, "disk")...).err
		})
		require.Contains(t, text, "title")
		assert.False(t, strings.ContainsAny(text, "\x1b\a\u009b\u202e"), "%q", text)
	}
	assert.Contains(t, onTerminal(func(tty *os.File) error {
		return executeOn(t.Context(), cli.Streams{Stdout: io.Discard, Stderr: tty}, b.args("export")...)
	}), "Exporting: 1 line")
}

func TestAnExportThatBreaksOffIsVisiblyBroken(t *testing.T) {
	const mark = `"THIS EXPORT IS INCOMPLETE. The table is gone.` + "\n"
	b := newBay(t)
	for _, tc := range []struct {
		name, format, body, reason string
		// endsCleanly is a proxy that hides the break.
		endsCleanly bool
	}{
		{"between lines", "ndjson", "{}\n", "ended early", false},
		{"within a line", "ndjson", "{}\n{\"a", "ended early", true},
		{"with a reason", "ndjson", "{}\n" + mark, "table is gone", true},
		{"between rows", "csv", "a\n1\n", "ended early", false},
		{"within a cell", "csv", "a\n1\n\"two\nlines", "ended early", false},
		{"a CSV with a reason", "csv", "a\n1\n" + mark, "table is gone", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			front := b.proxy(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				w.Header().Set("Content-Type", map[string]string{"csv": "text/csv", "ndjson": "application/x-ndjson"}[tc.format])
				_, _ = io.WriteString(w, tc.body)
				if _ = http.NewResponseController(w).Flush(); !tc.endsCleanly {
					panic(http.ErrAbortHandler)
				}
			})
			got := b.run("", "export", "--url", front, "--format", tc.format)
			require.ErrorContains(t, got.err, "broke off after 1 line")
			require.ErrorContains(t, got.err, tc.reason)
			assert.Equal(t, 1, strings.Count(got.stdout, "THIS EXPORT IS INCOMPLETE"))
			if tc.format == "csv" {
				_, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
				require.ErrorIs(t, err, csv.ErrQuote)
			} else {
				assert.False(t, json.Valid([]byte(strings.TrimPrefix(got.stdout, "{}\n"))))
			}

			path := b.file("out", "yesterday's")
			require.Error(t, b.run("", "export", "--url", front, "--format", tc.format, "--file", path).err)
			kept, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, "yesterday's", string(kept))
			left, err := os.ReadDir(filepath.Dir(path))
			require.NoError(t, err)
			assert.Len(t, left, 1)
		})
	}
}

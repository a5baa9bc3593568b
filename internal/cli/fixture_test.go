package cli_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/cli"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/record"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type outcome struct {
	stdout, stderr string
	err            error
}

// execute parses and runs a command line. Its output is kept, unless stdout is given.
func execute(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) outcome {
	var out, errOut strings.Builder
	if stdout == nil {
		stdout = &out
	}
	err := executeOn(ctx, cli.Streams{Stdin: stdin, Stdout: stdout, Stderr: &errOut}, args...)
	return outcome{out.String(), errOut.String(), err}
}

func executeOn(ctx context.Context, streams cli.Streams, args ...string) error {
	var root struct {
		Login  cli.Login  `cmd:""`
		Logout cli.Logout `cmd:""`
		Send   cli.Send   `cmd:""`
		Search cli.Search `cmd:""`
		Tail   cli.Tail   `cmd:""`
		Export cli.Export `cmd:""`
		SQL    cli.SQL    `cmd:"" name:"sql"`
	}
	command, err := kong.Must(&root, kong.BindTo(ctx, (*context.Context)(nil))).Parse(cli.Args(args))
	if err != nil {
		return err
	}
	return command.Run(streams)
}

// bay is a server with one table, and a home folder in which nobody has logged in.
type bay struct {
	t          *testing.T
	server     *apptest.Bay
	admin      apptest.Client
	url, table string
}

func newBay(t *testing.T) *bay {
	t.Helper()
	server := apptest.New(t)
	server.Admin.CreateTable(t, "logs", nil)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	return &bay{t: t, server: server, admin: server.Admin, url: server.URL, table: "logs"}
}

// args aims a command at the table. A flag that is given again overrules the first, unless it can be repeated.
func (b *bay) args(command string, more ...string) []string {
	return append([]string{command, "--url", b.url, "--token", b.admin.Token, "--table", b.table}, more...)
}

func (b *bay) run(stdin, command string, args ...string) outcome {
	return execute(b.t.Context(), strings.NewReader(stdin), nil, b.args(command, args...)...)
}

func (b *bay) file(name, content string) string {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	require.NoError(b.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// rows returns all of the table's, oldest first.
func (b *bay) rows() (rows []record.Row) {
	b.t.Helper()
	got := b.run("", "search", "--from", "now-1d", "--to", "now+1h", "--limit", "0", "--order", "asc", "--output", "json")
	require.NoError(b.t, got.err)
	for line := range strings.Lines(got.stdout) {
		var row record.Row
		require.NoError(b.t, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

func messages(rows []record.Row) (texts []string) {
	for _, row := range rows {
		texts = append(texts, row.Message)
	}
	return texts
}

func (b *bay) tableToken() string {
	b.t.Helper()
	var created struct{ Token string }
	b.admin.Call(b.t, http.MethodPost, "/tables/"+b.table+"/tokens", map[string]any{"name": "sender"}).
		Want(b.t, http.StatusCreated).Decode(b.t, &created)
	return created.Token
}

// proxy returns the address of a handler that stands in front of the server.
func (b *bay) proxy(handle func(w http.ResponseWriter, r *http.Request, server http.Handler)) string {
	b.t.Helper()
	target, err := url.Parse(b.url)
	require.NoError(b.t, err)
	server := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, server) }))
	b.t.Cleanup(front.Close)
	return front.URL
}

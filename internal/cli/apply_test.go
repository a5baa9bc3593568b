package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/cli"
)

func TestGetAndApply(t *testing.T) {
	b := newBay(t)
	b.admin.Ingest(t, "logs", fmt.Sprintf(`{"time":%d}`, time.Now().AddDate(0, 0, -20).Unix()), "new")
	run := func(stdin io.Reader, args ...string) outcome {
		var root struct {
			Get   cli.Get   `cmd:""`
			Apply cli.Apply `cmd:""`
		}
		command, err := kong.Must(&root, kong.BindTo(t.Context(), (*context.Context)(nil))).Parse(append(args, "--url", b.url, "--token", b.admin.Token))
		require.NoError(t, err)
		var stdout, stderr strings.Builder
		err = command.Run(cli.Streams{Stdin: stdin, Stdout: &stdout, Stderr: &stderr})
		return outcome{stdout.String(), stderr.String(), err}
	}
	get := func() string { return run(nil, "get", "--team", "platform").stdout }
	original := get()
	keeping := func(days string) string { return b.file("team.yaml", strings.Replace(original, "30", days, 1)) }
	answering := func(answer string) io.Reader {
		keyboard, terminal, err := pty.Open()
		require.NoError(t, err)
		t.Cleanup(func() { _, _ = keyboard.Close(), terminal.Close() })
		_, err = keyboard.WriteString(answer + "\n")
		require.NoError(t, err)
		return terminal
	}

	assert.Equal(t, outcome{stdout: "No changes: team platform matches the file.\n"}, run(strings.NewReader(original), "apply", "-"))
	assert.ErrorContains(t, run(nil, "get", "--team", "nobody").err, `no team "nobody"`)
	assert.ErrorContains(t, run(nil, "apply", "missing.yaml").err, "missing.yaml cannot be read")

	shown := run(nil, "apply", "--dry-run", "--yes", keeping("7"))
	require.NoError(t, shown.err)
	assert.Contains(t, shown.stdout, "~ update table logs\n    retention: 30 days → 7 days\n  ! Removes 1 line, about ")
	assert.ErrorContains(t, run(strings.NewReader("y\n"), "apply", keeping("7")).err, "Pass --yes")
	assert.ErrorContains(t, run(answering(""), "apply", keeping("7")).err, "Nothing was changed")
	planID := regexp.MustCompile(`Plan (\w+)`).FindStringSubmatch(shown.stdout)[1]
	assert.ErrorContains(t, run(nil, "apply", "--yes", "--plan", planID, keeping("6")).err, "no longer plan")
	faulty := run(nil, "apply", "--yes", keeping("1\n    \"\\e[2J\": 1\n    columns: 2"))
	assert.Error(t, faulty.err)
	assert.Regexp(t, `team.yaml:5: tables\[0\].\\x1b\[2J: There is no such key.*\n.*team.yaml:6: tables\[0\].columns: `, faulty.stderr)
	require.Equal(t, original, get())

	require.NoError(t, run(nil, "apply", "--plan", planID, keeping("7")).err)
	assert.Contains(t, get(), "retention_days: 7\n")
	assert.Contains(t, run(answering("y"), "apply", keeping("8")).stdout, "Applied 1 change.")
	require.NoError(t, run(nil, "apply", "-y", keeping("9")).err)
	assert.Contains(t, b.admin.Call(t, http.MethodGet, "/tables/logs", nil).Body, `"retention_days":9`)
}

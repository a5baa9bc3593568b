package cli_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/cli"
)

func TestChannelsAsCodeTakeSecretsFromTheEnvironmentAndNeverShowThem(t *testing.T) {
	heard := make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		heard <- r.URL.Path + " " + r.Header.Get("Authorization")
	}))
	defer receiver.Close()
	bay := apptest.New(t, func(cfg *app.Config) { cfg.AllowedDestinations = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	run := func(file string, args ...string) string {
		var root struct {
			Get   cli.Get   `cmd:""`
			Apply cli.Apply `cmd:""`
		}
		command, err := kong.Must(&root, kong.BindTo(t.Context(), (*context.Context)(nil))).Parse(append(args, "--url", bay.URL, "--token", bay.Admin.Token))
		require.NoError(t, err)
		var said strings.Builder
		_ = command.Run(cli.Streams{Stdin: strings.NewReader(file), Stdout: &said, Stderr: &said}) // what it says tells
		assert.NotContains(t, said.String(), "hush")
		return said.String()
	}
	const file = `team: platform
channels:
  - name: hook
    type: webhook
    url: ${HOOK_URL}
    headers: {Authorization: "Bearer ${HOOK_TOKEN}"}
    template: '{"text": "${NOT_A_SECRET} {{.Status}}"}'
    fallback: chat
  - {name: chat, type: slack, url: "https://chat.example.com/hush"}
`
	t.Setenv("HOOK_URL", receiver.URL+"/hush")
	assert.Contains(t, run(file, "apply", "--yes", "-"), ":6: channels[0].headers: The variable HOOK_TOKEN is not set")
	t.Setenv("HOOK_TOKEN", `hush: "#'`)
	applied := run(file, "apply", "--yes", "-")
	assert.Contains(t, applied, "+ create channel hook\n    type: webhook\n    url from $HOOK_URL\n    headers from $HOOK_TOKEN\n")
	assert.Contains(t, applied, "Applied 3 changes")
	assert.Contains(t, run(file, "apply", "-"), "No changes")

	written := run("", "get", "--team", "platform")
	assert.Contains(t, written, "${NOT_A_SECRET}")
	assert.Contains(t, run(written, "apply", "--prune", "-"), "No changes")
	assert.Contains(t, run(strings.Replace(written, "{{.Status}}", "", 1), "apply", "--yes", "-"), "changes: template\n")
	bay.Admin.Call(t, http.MethodPost, "/teams/platform/channels/hook/test", nil).Want(t, http.StatusOK)
	require.Len(t, heard, 1)
	assert.Equal(t, `/hush Bearer hush: "#'`, <-heard)
	t.Setenv("HOOK_TOKEN", "hush2")
	assert.Contains(t, run(file, "apply", "--dry-run", "-"), "changes: headers, template\n")

	const onlyHook = "{team: platform, channels: [{name: HOOK, type: webhook, fallback: chat}]}"
	assert.Contains(t, run("team: platform", "apply", "--prune", "-"), "No changes")
	assert.Contains(t, run(onlyHook, "apply", "--dry-run", "-"), "Channel chat is not in the file")
	assert.Contains(t, run(onlyHook, "apply", "--prune", "-"), "channels[0].fallback: The fallback must be another")
	assert.Contains(t, run(strings.Replace(onlyHook, ", fallback: chat", "", 1), "apply", "--prune", "--yes", "-"), "- delete channel chat")
	assert.Equal(t, "team: platform\ntables: []\nchannels:\n  - name: HOOK\n    type: webhook\n", run("", "get", "--team", "platform"))
}

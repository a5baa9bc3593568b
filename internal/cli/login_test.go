package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestLogin(t *testing.T) {
	b := newBay(t)
	run := func(stdin string, args ...string) outcome {
		return execute(t.Context(), strings.NewReader(stdin), nil, args...)
	}
	require.ErrorContains(t, run("", "search", "--url", b.url, "--table", b.table).err, "not signed in")
	require.ErrorContains(t, run("", "login", b.url, "--email", apptest.AdminEmail).err, "No password")
	require.ErrorContains(t, run("wrong password\n", "login", b.url, "--email", apptest.AdminEmail).err, "password")
	require.Error(t, run("", "login", b.url, "--token", "wrong").err)

	require.NoError(t, run(apptest.AdminEmail+"\r\n"+apptest.Password, "login", strings.TrimPrefix(b.url, "http://")+"/").err)
	require.NoError(t, run("a\n", "send", "--table", b.table).err)
	dir, err := os.UserConfigDir()
	require.NoError(t, err)
	info, err := os.Stat(filepath.Join(dir, "logbay", "logins.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	other := b.proxy(func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("another address was called") })
	require.ErrorContains(t, run("", "search", "--url", other, "--table", b.table).err, "not signed in")

	require.NoError(t, run("", "login", b.url, "--token", b.tableToken()).err)
	require.NoError(t, run("b\n", "send", "--table", b.table).err)
	assert.Equal(t, []string{"a", "b"}, messages(b.rows()))
}

func TestAnAPITokenWorksUntilLogout(t *testing.T) {
	b := newBay(t)
	run := func(args ...string) error { return execute(t.Context(), strings.NewReader("a\n"), nil, args...).err }
	var created struct{ Token string }
	b.admin.Call(t, http.MethodPost, "/me/tokens", map[string]any{"name": "laptop"}).Want(t, http.StatusCreated).Decode(t, &created)
	require.NoError(t, run("send", "--url", b.url, "--token", created.Token, "--table", b.table))
	require.NoError(t, run("login", b.url, "--token", created.Token))
	require.NoError(t, run("search", "--table", b.table))

	require.NoError(t, run("logout"))
	require.ErrorContains(t, run("search", "--table", b.table), "not signed in")
	require.ErrorContains(t, run("search", "--table", b.table, "--token", created.Token), "revoked")
	require.ErrorContains(t, run("logout"), "not signed in")
}

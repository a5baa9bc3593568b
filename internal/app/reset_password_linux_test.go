package app_test

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestTheDataFolderIsTheWayBackIn(t *testing.T) {
	reset := func(data string) (password string, err error) {
		output, err := exec.Command(os.Args[0], asLogbay, "reset-password", "--data", data, apptest.AdminEmail).Output()
		return regexp.MustCompile(`[a-z2-7]{26}`).FindString(string(output)), err
	}
	elsewhere := t.TempDir()
	_, err := reset(elsewhere)
	require.Error(t, err)
	assert.NoFileExists(t, elsewhere+"/logbay.db")

	in, admin := withTable(t)
	signIn := func(password string) apptest.Answer {
		return admin.Call(t, http.MethodPost, "/login", map[string]any{"email": apptest.AdminEmail, "password": password})
	}
	whileRunning, err := reset(in.data)
	require.NoError(t, err)
	admin.Call(t, http.MethodGet, "/me", nil).Want(t, http.StatusUnauthorized)
	signIn(whileRunning).Want(t, http.StatusOK)

	http.DefaultClient.CloseIdleConnections()
	require.NoError(t, in.process.Process.Signal(os.Interrupt))
	require.NoError(t, in.process.Wait())
	whileStopped, err := reset(in.data)
	require.NoError(t, err)
	in.start()
	signIn(whileRunning).Want(t, http.StatusUnauthorized)
	signIn(whileStopped).Want(t, http.StatusOK)
}

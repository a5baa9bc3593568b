package channels_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/channels"
)

// startAlertmanager runs Debian's, on a loopback port and with no cluster. It passes all that it gets on to hook.
func startAlertmanager(t *testing.T, hook string) (url string) {
	program, err := exec.LookPath("prometheus-alertmanager")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("install prometheus-alertmanager to run this test")
	}
	require.NoError(t, err)
	folder := t.TempDir()
	config := filepath.Join(folder, "config.yml")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `{route: {receiver: hook, group_by: ["..."], group_wait: 0s, group_interval: 100ms},
receivers: [{name: hook, webhook_configs: [{url: %q}]}]}`, hook), 0o600))
	output, err := os.Create(filepath.Join(folder, "output"))
	require.NoError(t, err)
	defer output.Close()
	command := exec.CommandContext(t.Context(), program, "--config.file="+config, "--storage.path="+folder, "--web.listen-address=127.0.0.1:0", "--cluster.listen-address=")
	command.Stderr = output
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // the context has killed it
	require.Eventually(t, func() bool {
		said, _ := os.ReadFile(output.Name())
		url = "http://" + regexp.MustCompile(`127\.0\.0\.1:[1-9]\d+`).FindString(regexp.MustCompile(`Listening on.*\n`).FindString(string(said)))
		return url != "http://"
	}, patience, 10*time.Millisecond)
	return url
}

type activeAlert struct {
	Labels, Annotations map[string]string
	EndsAt              time.Time
}

func activeIn(t *testing.T, url string) (alerts []activeAlert) {
	response, err := http.Get(url + "/api/v2/alerts")
	require.NoError(t, err)
	defer response.Body.Close()
	require.NoError(t, json.NewDecoder(response.Body).Decode(&alerts))
	return alerts
}

func TestAlertmanagerGetsAFiringIsRemindedOfItAndGetsItsResolution(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusOK)
	url := startAlertmanager(t, hook.url)
	id := f.create("manager", "alertmanager", url, "")
	f.tell(message(1, "+a", "+b"), id)
	f.until(0, func() bool { return len(hook.accepted()) == 2 })
	f.drain(0)
	assert.ElementsMatch(t, []string{"+a", "+b"}, hook.accepted())
	assert.Equal(t, "7", activeIn(t, url)[0].Annotations["value"])
	assert.Equal(t, "card 4111 declined", activeIn(t, url)[0].Annotations["samples"])

	f.tell(message(1, "-a"), id)
	f.until(0, func() bool { return slices.Contains(hook.accepted(), "-a") })

	// After a restart and an erasure, the reminders go on: for what still fires, and without its lines.
	f.write(func(tx *gorm.DB) error { return f.Forget(tx, []int64{1}) })
	f.restart()
	for range 3 {
		before := activeIn(t, url)[0].EndsAt
		f.until(time.Minute, func() bool { return activeIn(t, url)[0].EndsAt.After(before) })
	}
	active := activeIn(t, url)
	require.Len(t, active, 1)
	assert.Equal(t, "b", active[0].Labels["host"])
	assert.NotContains(t, active[0].Annotations, "samples")

	f.tell(message(1, "-b"), id)
	f.until(0, func() bool { return slices.Contains(hook.accepted(), "-b") })
	trial, err := f.Test(t.Context(), f.admin, team, "manager")
	require.NoError(t, err)
	assert.EqualValues(t, "delivered", trial.State)
	assert.Empty(t, activeIn(t, url))
	assert.Empty(t, f.log(channels.LogRequest{State: "failed"}))
}

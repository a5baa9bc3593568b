package app_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/alertingtest"
	"github.com/logbay/logbay/internal/app/apptest"
)

func TestKillsAndADeadReceiverLoseNoAlertAndDoubleNone(t *testing.T) {
	t.Parallel()
	in, admin := withTable(t, "LOGBAY_ALLOW_DESTINATION=127.0.0.1/32")
	receiver := alertingtest.NewReceiver(t)
	admin.Call(t, http.MethodPost, "/teams/"+apptest.Team+"/channels", map[string]any{"name": "hook", "type": "webhook", "url": receiver.URL}).Want(t, http.StatusCreated)
	admin.Call(t, http.MethodPost, "/alerts", map[string]any{
		"name": "any", "table": "logs", "by": []string{"host"}, "window": "1s", "threshold": 0, "channels": []string{"hook"},
	}).Want(t, http.StatusCreated)

	random, hosts := rand.New(rand.NewPCG(1, 2)), 0
	for kill := range 8 {
		receiver.Down.Store(kill == 2 || kill == 3)
		for range 1 + random.IntN(4) {
			admin.Ingest(t, "logs", fmt.Sprintf(`{"host":"h%d"}`, hosts))
			hosts++
			time.Sleep(time.Duration(random.IntN(600)) * time.Millisecond)
		}
		if kill%2 == 0 { // while a window is being evaluated or sent
			time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + time.Duration(random.IntN(40))*time.Millisecond)))
		}
		if kill == 5 {
			in.killEngine()
			in.await(http.StatusOK)
			continue
		}
		require.NoError(t, in.process.Process.Kill())
		_ = in.process.Wait()
		in.start()
	}

	stories := map[string]string{}
	assert.Eventually(t, func() bool {
		clear(stories)
		heard, ended := map[string]bool{}, 0
		for _, message := range receiver.Messages() {
			for _, alert := range message.Alerts {
				if !heard[message.ID] {
					stories[alert.Labels["host"]] += alert.Status + " "
					ended += strings.Count(alert.Status+alert.Labels["host"], "resolvedh")
				}
			}
			heard[message.ID] = true
		}
		return ended >= hosts
	}, 2*time.Minute, 50*time.Millisecond)
	for host := range hosts {
		assert.Equal(t, "firing resolved ", stories[fmt.Sprint("h", host)], "host %d", host)
	}
}

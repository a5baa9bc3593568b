package channels_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/metadb"
)

const victimsRecords = "LOGBAY_TEST_RECORDS"

func openRecords(t *testing.T, path string) *metadb.DB {
	db, err := metadb.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestNothingIsLostOrRenamedWhenTheProcessIsKilled(t *testing.T) {
	if path := os.Getenv(victimsRecords); path != "" {
		fixtureOn(t, openRecords(t, path)).until(time.Second, func() bool { return false })
	}
	t.Parallel()
	path, hook := filepath.Join(t.TempDir(), "logbay.db"), newReceiver(t, http.StatusOK)
	f := fixtureOn(t, openRecords(t, path))
	f.stop()
	id, want := f.create("hook", "webhook", hook.url, ""), map[string][]string{}
	for i := range 120 {
		host := fmt.Sprint(i % 4)
		alert := string("+-"[i/4%2]) + host
		f.tell(message(int64(1+i%4), alert), id)
		want[host] = append(want[host], alert)
	}

	random := rand.New(rand.NewPCG(5, 9))
	for round := range 5 {
		hook.status.Store([]int64{http.StatusOK, http.StatusServiceUnavailable}[round%2])
		victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		victim.Env = append(os.Environ(), victimsRecords+"="+path)
		enough := len(hook.requests()) + 1 + random.IntN(10)
		require.NoError(t, victim.Start())
		require.Eventually(t, func() bool { return len(hook.requests()) >= enough || f.channel("hook").Waiting == 0 }, patience, time.Millisecond)
		require.NoError(t, victim.Process.Kill())
		require.Error(t, victim.Wait())
	}
	f.restart()
	f.drain(time.Second)

	got, bodies, taken := map[string][]string{}, map[string]string{}, map[string]bool{}
	for _, each := range hook.requests() {
		if body, repeated := bodies[each.id]; repeated {
			assert.Equal(t, body, each.body)
		}
		if bodies[each.id] = each.body; each.status == http.StatusOK && !taken[each.id] {
			alert := each.alerts()[0]
			taken[each.id], got[alert[1:]] = true, append(got[alert[1:]], alert)
		}
	}
	assert.Equal(t, want, got)
	assert.Len(t, bodies, 120)
}

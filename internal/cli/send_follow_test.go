//go:build unix

package cli_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (b *bay) follow(args ...string) (stop func() outcome) {
	b.t.Setenv("XDG_STATE_HOME", "")
	ctx, cancel := context.WithCancel(b.t.Context())
	ended := make(chan outcome, 1)
	go func() { ended <- execute(ctx, nil, nil, b.args("send", append(args, "--follow")...)...) }()
	return func() outcome {
		cancel()
		return <-ended
	}
}

func (b *bay) awaitTotal(query string, lines int) {
	b.t.Helper()
	require.Eventually(b.t, func() bool { return b.admin.Search(b.t, b.table, query).Total >= lines }, time.Minute, 50*time.Millisecond)
}

func appendTo(t *testing.T, path, text string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	require.NoError(t, err)
}

func TestFollowTagsLinesAndGoesOnWhereItStopped(t *testing.T) {
	b := newBay(t)
	path := b.file("shop.log", `{"msg":"old","time":"2001-01-01T00:00:00Z"}`+"\n"+`{"msg":"one"}`+"\n")
	pattern := filepath.Join(filepath.Dir(path), "*.log")
	stop := b.follow("--host", "web-01", pattern)
	b.awaitTotal("", 1)
	first := stop()
	require.NoError(t, first.err)
	assert.Equal(t, "Sent 1 line to logs.\nThe server rejected 1 line.\n", first.stdout)
	assert.Contains(t, first.stderr, "older than the retention")

	appendTo(t, path, "two\n")
	stop = b.follow("--domain", "fixed", pattern)
	b.awaitTotal("", 2)
	require.NoError(t, stop().err)
	rows := b.rows()
	require.Equal(t, []string{"one", "two"}, messages(rows))
	assert.Equal(t, []string{"shop.log", "web-01", "fixed"}, []string{rows[0].Domain, rows[0].Host, rows[1].Domain})
}

func TestFollowWaitsOutAProxyThatLosesAnswers(t *testing.T) {
	b := newBay(t)
	var calls atomic.Int64
	front := b.proxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if calls.Add(1) <= 2 {
			server.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			server.ServeHTTP(w, r)
		}
	})
	stop := b.follow("--url", front, b.file("a.log", "one\n"))
	require.Eventually(t, func() bool { return calls.Load() > 2 }, time.Minute, 10*time.Millisecond)
	got := stop()
	assert.Equal(t, 1, strings.Count(got.stderr, "Lines wait in their files"), got.stderr)
	assert.Equal(t, []string{"one"}, messages(b.rows()))
}

func TestFollowWaitsOutAQuotaWhileOtherFilesPass(t *testing.T) {
	b := newBay(t)
	limit := func(quotas map[string]int) {
		b.admin.Call(t, http.MethodPut, "/tables/logs/limits", map[string]any{"domain_quotas": quotas}).Want(t, http.StatusOK)
	}
	limit(map[string]int{"noisy": 1})
	b.admin.Ingest(t, "logs", `{"app":"noisy"}`)
	mixed := b.file("mixed.log", strings.Repeat(`{"app":"calm"}`+"\n"+`{"app":"noisy"}`+"\n", 5))
	other := b.file("other.log", "")
	stop := b.follow(mixed, other)
	b.awaitTotal("app=calm", 5)
	appendTo(t, other, `{"app":"other"}`+"\n")
	b.awaitTotal("app=other", 1)
	assert.Equal(t, 1, b.admin.Search(t, "logs", "app=noisy").Total)

	limit(map[string]int{})
	b.awaitTotal("app=noisy", 6)
	assert.Contains(t, stop().stderr, "waits until there is room")
	assert.Len(t, b.rows(), 12)
}

func TestFollowEndsOnAMistakeInTheCommand(t *testing.T) {
	b := newBay(t)
	path := b.file("a.log", "one\n")
	for says, args := range map[string][]string{
		"needs files":     nil,
		"no table":        {"--table", "absent", path},
		"check --token":   {"--token", "no:such", path},
		"is a folder":     {filepath.Dir(path)},
		"cannot be kept ": {"--state", path, path},
	} {
		assert.ErrorContains(t, b.run("", "send", append([]string{"--follow", "--state", t.TempDir()}, args...)...).err, says)
	}
}

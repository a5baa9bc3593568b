package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/cli"
	"github.com/logbay/logbay/internal/record"
)

const tailPatience = 30 * time.Second

// screen is output that can be read while it is written.
type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *screen) await(t *testing.T, text string) {
	t.Helper()
	require.Eventually(t, func() bool { return strings.Contains(s.String(), text) }, tailPatience, 10*time.Millisecond, "%q in %.500s", text, s)
}

type runningTail struct {
	stdout, stderr screen
	interrupt      func()
	ended          chan error
}

// tail returns once the command follows the table. Its output is kept, unless stdout is given.
func (b *bay) tail(stdout io.Writer, args ...string) *runningTail {
	b.t.Helper()
	ctx, interrupt := context.WithCancel(b.t.Context())
	tail := &runningTail{interrupt: interrupt, ended: make(chan error, 1)}
	if stdout == nil {
		stdout = &tail.stdout
	}
	line := b.args("tail", args...)
	go func() { tail.ended <- executeOn(ctx, cli.Streams{Stdout: stdout, Stderr: &tail.stderr}, line...) }()
	tail.stderr.await(b.t, "Following logs")
	return tail
}

func (r *runningTail) end(t *testing.T) error {
	t.Helper()
	select {
	case err := <-r.ended:
		return err
	case <-time.After(tailPatience):
		require.FailNow(t, "the tail goes on")
		return nil
	}
}

// messages interrupts a tail that prints JSON, once it has printed the last one.
func (r *runningTail) messages(t *testing.T, last string) (texts []string) {
	t.Helper()
	r.stdout.await(t, last)
	r.interrupt()
	require.NoError(t, r.end(t))
	for line := range strings.Lines(r.stdout.String()) {
		var row record.Row
		require.NoError(t, json.Unmarshal([]byte(line), &row))
		texts = append(texts, row.Message)
	}
	return texts
}

func TestTailText(t *testing.T) {
	b, _ := newShop(t)
	b.admin.CreateTable(t, "other", nil)
	tail := b.tail(nil, "--last", "2", "--table", "other", "-health", "-fre:1")
	b.admin.Ingest(t, "other", `{"msg":"health"}`, `{"msg":"late","time":"`+time.Now().Add(-48*time.Hour).Format(time.RFC3339)+`"}`)
	tail.stdout.await(t, "late")
	assert.Regexp(t, `^\S+ ERROR logs shop a disk full free=-1\n\S+ logs evil .*title.*\n\S+ other late\n$`, tail.stdout.String())
	assert.False(t, strings.ContainsAny(tail.stdout.String(), "\x1b\a\r\u009b\u202e"))
	assert.Regexp(t, `^warning: .*"?fre"?.*\nFollowing logs, other\. Press Ctrl-C to stop\.\n$`, tail.stderr.String())
}

func TestTailMissesAndRepeatsNothingAcrossARestart(t *testing.T) {
	b := newBay(t)
	b.server.Config.Listen = strings.TrimPrefix(b.url, "http://")
	b.admin.Ingest(t, "logs", "before")
	tail := b.tail(nil, "--output", "json", "--last", "5")
	huge := strings.Repeat("x", 4<<20-1000)
	b.admin.Ingest(t, "logs", huge, "first")
	tail.stdout.await(t, "first")
	b.server.Restart(t)
	b.admin.Ingest(t, "logs", "second", "third")
	assert.Equal(t, []string{"before", huge, "first", "second", "third"}, tail.messages(t, "third"))
	assert.Contains(t, tail.stderr.String(), "Reconnected.")
}

// muted passes a stream on until it is cut in the middle of an event, and then swallows it, as a dead network does.
type muted struct {
	http.ResponseWriter
	dead bool
}

func (m *muted) Write(p []byte) (int, error) {
	if !m.dead {
		var before string
		before, _, m.dead = strings.Cut(string(p), "cut here")
		_, _ = io.WriteString(m.ResponseWriter, before)
	}
	return len(p), http.NewResponseController(m.ResponseWriter).Flush()
}

func TestTailNoticesADeadConnection(t *testing.T) {
	b := newBay(t)
	var calls atomic.Int32
	b.url = b.proxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		switch calls.Add(1) {
		case 1:
			server.ServeHTTP(&muted{ResponseWriter: w}, r)
		case 2:
			w.WriteHeader(http.StatusBadGateway)
		default:
			server.ServeHTTP(w, r)
		}
	})
	tail := b.tail(nil, "--output", "json", "--silence", "2s")
	b.admin.Ingest(t, "logs", "first", "cut here", "third")
	assert.Equal(t, []string{"first", "cut here", "third"}, tail.messages(t, "third"))
	assert.Contains(t, tail.stderr.String(), "gone silent")
}

func TestTailSaysHowManyItSkipped(t *testing.T) {
	b := newBay(t)
	tail := b.tail(nil, "--output", "json", "--backlog", "2")
	var lines []string
	for i := range 1202 {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	b.admin.Ingest(t, "logs", lines...)
	assert.Equal(t, lines[1200:], tail.messages(t, "line 1201"))
	assert.Contains(t, tail.stderr.String(), "Skipped 1,200 lines")
}

func TestTailEnds(t *testing.T) {
	b := newBay(t)
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer writer.Close()
	tail := b.tail(writer)
	require.NoError(t, reader.Close())
	require.NoError(t, tail.end(t), "a closed pipe, though no line comes")

	require.ErrorContains(t, b.run("", "tail", "--token", "wrong").err, "logbay login")
	require.ErrorContains(t, b.run("", "tail", "--token", b.tableToken()).err, "can only send")
	require.ErrorContains(t, b.run("", "tail", "--table", "absent").err, "no table")

	viewer := b.server.Member(t, "viewer@example.com", apptest.Team, "viewer")
	tail = b.tail(nil, "--token", viewer.Token)
	b.admin.Call(t, http.MethodDelete, "/teams/"+apptest.Team+"/members/viewer@example.com", nil).Want(t, http.StatusNoContent)
	require.ErrorContains(t, tail.end(t), "no table")
}

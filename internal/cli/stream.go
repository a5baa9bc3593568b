package cli

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
)

const maxProblemBytes = 1 << 20

var errSilent = errors.New("the connection has gone silent")

// stream is an answer that is read as it is made. A connection can die without a word, so a read
// that waits too long fails. The time between reads does not count: a slow reader is no dead server.
type stream struct {
	*http.Response
	silence  time.Duration
	watchdog *time.Timer
	cancel   context.CancelCauseFunc
}

// open makes the call once, and fails unless the answer is of contentType.
func (c *client) open(ctx context.Context, call call, contentType string, silence time.Duration) (*stream, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	s := &stream{silence: silence, cancel: cancel, watchdog: time.AfterFunc(silence, func() { cancel(errSilent) })}
	defer s.watchdog.Stop()
	var err error
	if s.Response, err = c.start(ctx, call); err != nil { //nolint:bodyclose // the stream's close does
		cancel(nil)
		return nil, err
	}
	if s.StatusCode == http.StatusOK && strings.HasPrefix(s.Header.Get("Content-Type"), contentType) {
		return s, nil
	}
	defer s.close()
	body, _ := io.ReadAll(io.LimitReader(s.Body, maxProblemBytes)) // without it, the status has to do
	return nil, c.refusal(s.Response, body)
}

func (s *stream) Read(p []byte) (int, error) {
	s.watchdog.Reset(s.silence)
	defer s.watchdog.Stop()
	return s.Body.Read(p)
}

func (s *stream) close() {
	s.Body.Close()
	s.cancel(nil)
}

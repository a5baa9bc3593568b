package handlers

import (
	"maps"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// streamStall is how long a client may leave an answer unread before it is given up.
const streamStall = 2 * time.Minute

// stream is an answer that is written as it is made.
type stream struct {
	h    *Handlers
	c    echo.Context
	conn *http.ResponseController
	// header is sent only if the stream begins, so that an error does not get it.
	header http.Header
}

func (h *Handlers) newStream(c echo.Context) *stream {
	// nginx would otherwise hold the answer back.
	return &stream{h, c, http.NewResponseController(c.Response()), http.Header{"X-Accel-Buffering": {"no"}}}
}

func (s *stream) begin() {
	if response := s.c.Response(); !response.Committed {
		maps.Copy(response.Header(), s.header)
		response.WriteHeader(http.StatusOK)
	}
}

func (s *stream) Write(p []byte) (int, error) {
	s.begin()
	_ = s.conn.SetWriteDeadline(time.Now().Add(streamStall)) // a connection that refuses this fails the write too
	defer func() { _ = s.conn.SetWriteDeadline(time.Time{}) }()
	return s.c.Response().Write(p)
}

func (s *stream) flush() error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(streamStall))
	defer func() { _ = s.conn.SetWriteDeadline(time.Time{}) }()
	return s.conn.Flush()
}

// stillSignedIn fails once the request's credential is no longer good. A stream outlives the check at its start.
func (s *stream) stillSignedIn() error {
	_, err := s.h.accounts.Authenticate(s.c.Request().Context(), s.h.sessions.Token(s.c))
	return err
}

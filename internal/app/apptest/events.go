package apptest

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Event is a server-sent event that has data.
type Event struct{ Name, ID, Data string }

// Events is an open stream of them.
type Events struct {
	lines *bufio.Scanner
	// Close ends the stream.
	Close func()
}

// Open returns once the server has begun the stream at a path under /api/v1.
func (c Client) Open(t testing.TB, path, lastID string) Events {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	response, err := c.Send(ctx, http.MethodGet, path, nil, "Last-Event-ID", lastID) //nolint:bodyclose // cancel does
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode)
	return Events{bufio.NewScanner(response.Body), cancel}
}

// Next waits for an event.
func (e Events) Next(t testing.TB) (event Event) {
	t.Helper()
	for e.lines.Scan() {
		switch name, value, _ := strings.Cut(e.lines.Text(), ": "); {
		case name == "event":
			event.Name = value
		case name == "id":
			event.ID = value
		case name == "data":
			event.Data += value
		case event.Data != "":
			return event
		}
	}
	require.FailNow(t, "the stream ended", "%v", e.lines.Err())
	return event
}

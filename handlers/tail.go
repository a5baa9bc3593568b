package handlers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

// tailKeepAlive is well under the time after which proxies close a quiet connection.
const tailKeepAlive = 10 * time.Second

// Tail sends lines as they arrive, as server-sent events.
func (h *Handlers) Tail(c echo.Context) error {
	var req search.TailRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	return h.streamTail(c, req, func(row record.Row) ([]byte, error) { return row.MarshalJSON() })
}

// streamTail sends each line as an unnamed event, in the form that format gives it. Events named
// skipped and problem hold JSON. Everything else is a comment, so a plain client sees only lines.
func (h *Handlers) streamTail(c echo.Context, req search.TailRequest, format func(record.Row) ([]byte, error)) error {
	req.Resume = cmp.Or(c.Request().Header.Get("Last-Event-ID"), req.Resume)
	out := &eventStream{stream: h.newStream(c)}
	out.header.Set(echo.HeaderContentType, "text/event-stream")
	if c.Request().Method == http.MethodHead {
		out.begin()
		return nil
	}
	err := h.search.Tail(c.Request().Context(), principal(c), req, func(update search.TailUpdate) error {
		if err := out.stillSignedIn(); err != nil {
			return err
		}
		return out.send(update, format)
	})
	if err == nil || !c.Response().Committed {
		return err
	}
	problem, status := h.explain(c, err)
	data, err := json.Marshal(newProblem(problem, status))
	if err != nil {
		return err
	}
	out.event("problem", "", data)
	return out.write()
}

type eventStream struct {
	*stream
	pending   bytes.Buffer
	lastWrite time.Time
}

func (s *eventStream) send(update search.TailUpdate, format func(record.Row) ([]byte, error)) error {
	if s.lastWrite.IsZero() {
		s.pending.WriteString("retry: 1000\n")
	}
	for _, warning := range update.Warnings {
		fmt.Fprintf(&s.pending, ": warning %s\n", record.Text(warning).AppendJSON(nil))
	}
	if update.Skipped > 0 {
		s.event("skipped", update.SkippedTo, fmt.Appendf(nil, `{"skipped":%d}`, update.Skipped))
	}
	for _, line := range update.Lines {
		data, err := format(line.Row)
		if err != nil {
			return err
		}
		s.event("", line.Place, data)
	}
	if s.pending.Len() == 0 && time.Since(s.lastWrite) < tailKeepAlive {
		return nil
	}
	s.event("", update.Place, nil)
	return s.write()
}

func (s *eventStream) event(name, id string, data []byte) {
	if name != "" {
		fmt.Fprintf(&s.pending, "event: %s\n", name)
	}
	if id != "" {
		fmt.Fprintf(&s.pending, "id: %s\n", id)
	}
	// A carriage return ends a line here too, and what follows it could pass for a field.
	for line := range bytes.Lines(bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))) {
		fmt.Fprintf(&s.pending, "data: %s\n", bytes.TrimSuffix(line, []byte("\n")))
	}
	s.pending.WriteByte('\n')
}

func (s *eventStream) write() error {
	_, err := s.Write(s.pending.Bytes())
	s.pending, s.lastWrite = bytes.Buffer{}, time.Now()
	return cmp.Or(err, s.flush())
}

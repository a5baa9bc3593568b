package web

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
)

const (
	maxBodyBytes    = 1 << 20 // but for logs
	bodyIdleTimeout = 2 * time.Minute
	// lingerTimeout is how long a client may go on sending a body that has been answered.
	lingerTimeout = 30 * time.Second
)

// watchBody gives up on a body that stalls, and reads away one that was answered early. Closing a
// connection with unread data resets it, and many clients would then report that in place of the answer.
func watchBody(idle time.Duration) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if c.Request().ContentLength == 0 {
				return next(c)
			}
			// The server goes by the type of its own request's body, so that one stays as it is.
			req := c.Request().WithContext(c.Request().Context())
			conn := http.NewResponseController(c.Response())
			body := &watchedBody{ReadCloser: req.Body, conn: conn, idle: idle}
			req.Body = body
			c.SetRequest(req)
			c.Response().Before(func() {
				if !errors.Is(body.err, io.EOF) {
					// Without this the server waits for more of the body before it sends the answer.
					c.Response().Header().Set(echo.HeaderConnection, "close")
				}
			})

			err := next(c)
			if body.err == nil && conn.Flush() == nil && conn.SetReadDeadline(time.Now().Add(lingerTimeout)) == nil {
				_, _ = io.Copy(io.Discard, body.ReadCloser) // however this ends, the connection is closed next
			}
			return err
		}
	}
}

// watchedBody fails with a fault, so that a broken upload is not taken for a failure of Logbay's.
type watchedBody struct {
	io.ReadCloser
	conn *http.ResponseController
	idle time.Duration
	err  error
}

func (b *watchedBody) Read(p []byte) (n int, err error) {
	// After the end, a deadline would only cancel a request that is still being served.
	if b.err != nil {
		return 0, b.err
	}
	_ = b.conn.SetReadDeadline(time.Now().Add(b.idle)) // a connection that refuses this fails the read too
	n, b.err = b.ReadCloser.Read(p)
	switch {
	case errors.Is(b.err, os.ErrDeadlineExceeded):
		b.err = fault.Wrap(b.err, fault.Invalid,
			"No more of the body arrived for %s. For a slow pipe, use logbay send, which sends what it has every second.", b.idle)
	case b.err != nil && !errors.Is(b.err, io.EOF):
		// Not wrapped: a reader that looks for an unexpected EOF would take it for the end of the data.
		b.err = fault.New(fault.Invalid, "The body broke off before its end. Send the request again.")
	}
	return n, b.err
}

func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Request().Body = limitedBody{http.MaxBytesReader(nil, c.Request().Body, maxBodyBytes)}
		return next(c)
	}
}

type limitedBody struct{ io.ReadCloser }

func (b limitedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return n, fault.New(fault.TooLarge, "The body is over %d MiB. Only a table's ingest call takes more.", maxBodyBytes>>20)
	}
	return n, err
}

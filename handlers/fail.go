package handlers

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/views"
)

const (
	// statusClientLeft is what proxies conventionally record for a request that its client gave up.
	statusClientLeft  = 499
	defaultRetryAfter = time.Second
)

// problem is an error as RFC 9457 has it.
type problem struct {
	Title    string     `json:"title"`
	Status   int        `json:"status"`
	Detail   string     `json:"detail"`
	Code     fault.Code `json:"code"`
	Field    string     `json:"field,omitempty"`
	Position int        `json:"position,omitempty"`
}

func newProblem(f *fault.Error, status int) problem {
	return problem{Title: http.StatusText(status), Status: status, Detail: f.Message, Code: f.Code, Field: f.Field, Position: f.Position}
}

func statusOf(code fault.Code) int {
	switch code {
	case fault.Invalid:
		return http.StatusBadRequest
	case fault.SignedOut:
		return http.StatusUnauthorized
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.NotFound:
		return http.StatusNotFound
	case fault.Conflict:
		return http.StatusConflict
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.TooCostly:
		return http.StatusUnprocessableEntity
	case fault.Limited:
		return http.StatusTooManyRequests
	case fault.Busy:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Fail answers any error that a handler or a middleware returns.
func (h *Handlers) Fail(err error, c echo.Context) {
	if c.Response().Committed {
		return // writing the answer failed, so the client is gone
	}
	f, status := h.explain(c, err)
	// If these fail, no one is left to tell.
	switch {
	case wantsJSON(c):
		_ = sendJSONAs(c, status, "application/problem+json", newProblem(f, status))
	case f.Code == fault.SignedOut:
		_ = seeOther(c, loginURL(c.Request()))
	default:
		_ = h.render(c, status, views.ErrorPage(status, f.Message))
	}
}

// explain gives what the user is told of err, and the status. It logs what is Logbay's own fault,
// and sets the headers that go with the status. A page that shows an error in place calls it too.
func (h *Handlers) explain(c echo.Context, err error) (*fault.Error, int) {
	req, header := c.Request(), c.Response().Header()
	f := fault.From(err)
	switch {
	case errors.Is(err, echo.ErrNotFound):
		f = fault.New(fault.NotFound, "There is nothing at this address. Check it for a typing mistake.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return fault.New(fault.Invalid, "This address does not take %.20s. It takes %s.", req.Method, header.Get(echo.HeaderAllow)),
			http.StatusMethodNotAllowed
	case f.Code == fault.Internal && req.Context().Err() != nil:
		return fault.New(fault.Invalid, "The request was cancelled."), statusClientLeft
	case f.Code == fault.Internal:
		h.log.Error("request failed", "method", req.Method, "route", c.Path(), "err", err)
	case f.Code == fault.SignedOut:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	case f.Code == fault.Limited || f.Code == fault.Busy:
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(cmp.Or(f.RetryAfter, defaultRetryAfter).Seconds()))))
	}
	return f, statusOf(f.Code)
}

// wantsJSON is true for the API, and for a page's script that asks for it.
func wantsJSON(c echo.Context) bool {
	return strings.HasPrefix(c.Request().URL.Path, "/api/") || strings.Contains(c.Request().Header.Get(echo.HeaderAccept), "json")
}

// loginURL leads back to the link that was opened or, for a form, to the page that held it.
func loginURL(req *http.Request) string {
	next := req.URL.RequestURI()
	if req.Method == http.MethodPost {
		next = "/"
		if referer, err := url.Parse(req.Referer()); err == nil {
			next = referer.RequestURI()
		}
	}
	if next == "/" {
		return "/login"
	}
	return "/login?" + url.Values{"next": {next}}.Encode()
}

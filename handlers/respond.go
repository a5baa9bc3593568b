package handlers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

const themeCookie = "logbay_theme"

// render answers with a page, or a part of one. It renders first, so that a failure can still become an error page.
func (h *Handlers) render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(views.WithFrame(c.Request().Context(), h.frame(c)), &html); err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	return send(c, status, echo.MIMETextHTMLCharsetUTF8, html.Bytes())
}

func (h *Handlers) frame(c echo.Context) views.Frame {
	frame := views.Frame{Assets: h.assets, BaseURL: c.Scheme() + "://" + c.Request().Host, Theme: cookieValue(c, themeCookie)}
	if h.publicURL != nil {
		frame.BaseURL = strings.TrimRight(h.publicURL.String(), "/")
	}
	// A page for nobody, or one that reports this very failure, goes without the top bar.
	if me, err := h.accounts.Me(c.Request().Context(), principal(c)); err == nil {
		frame.User = &me.User
		frame.Attention, _ = h.cost.Attention(c.Request().Context(), principal(c)) // a page is of use without it
		frame.CountFiring = func() int {
			count, _ := h.alerts.CountFiring(c.Request().Context(), principal(c))
			return int(count)
		}
	}
	return frame
}

func cookieValue(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func sendJSON(c echo.Context, status int, value any) error {
	return sendJSONAs(c, status, echo.MIMEApplicationJSON, value)
}

func sendJSONAs(c echo.Context, status int, contentType string, value any) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // people read these answers in a terminal
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encode the answer: %w", err)
	}
	return send(c, status, contentType, body.Bytes())
}

func sendList[T any](c echo.Context, key string, items []T) error {
	return sendJSON(c, http.StatusOK, listOf(key, items))
}

// listOf wraps items in an object, and writes none as [], not null.
func listOf[T any](key string, items []T) map[string][]T {
	return map[string][]T{key: append([]T{}, items...)}
}

// send states the length, so a client that is still sending can tell that it has the whole answer.
func send(c echo.Context, status int, contentType string, body []byte) error {
	c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	return c.Blob(status, contentType, body)
}

func seeOther(c echo.Context, location string) error {
	return c.Redirect(http.StatusSeeOther, location)
}

package handlers

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// Login trades a password for a bearer token.
func (h *Handlers) Login(c echo.Context) error {
	var req accounts.LoginRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	session, err := h.accounts.Login(c.Request().Context(), c.RealIP(), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, session)
}

// Logout ends the session whose token the request carries.
func (h *Handlers) Logout(c echo.Context) error {
	if err := h.accounts.Logout(c.Request().Context(), h.sessions.Token(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// LoginPage asks for a password, unless the browser is signed in already.
func (h *Handlers) LoginPage(c echo.Context) error {
	next := localPath(c.QueryParam("next"))
	if principal(c).UserID() != 0 {
		return seeOther(c, next)
	}
	setupToken, err := h.accounts.SetupToken(c.Request().Context())
	if err != nil {
		return err
	}
	if setupToken != "" {
		return h.render(c, http.StatusOK, views.NotSetUpPage())
	}
	return h.render(c, http.StatusOK, views.LoginPage(next, views.Form{}))
}

// SubmitLogin signs a browser in, and sends it on to the link that it had opened.
func (h *Handlers) SubmitLogin(c echo.Context) error {
	var req accounts.LoginRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	next := localPath(c.FormValue("next"))
	session, err := h.accounts.Login(c.Request().Context(), c.RealIP(), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.render(c, status, views.LoginPage(next, form))
	}
	h.sessions.Start(c, session)
	return seeOther(c, next)
}

// SubmitLogout signs a browser out.
func (h *Handlers) SubmitLogout(c echo.Context) error {
	if err := h.accounts.Logout(c.Request().Context(), h.sessions.Token(c)); err != nil {
		return err
	}
	h.sessions.End(c)
	return seeOther(c, "/login")
}

// localPath returns next if it stays on this server, and else the start page.
// Browsers read a backslash as a slash and skip tabs and newlines, so /\host and /<tab>/host both leave it.
func localPath(next string) string {
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.HasPrefix(next, `/\`) ||
		strings.ContainsFunc(next, unicode.IsControl) {
		return "/"
	}
	return next
}

package handlers

import (
	"cmp"
	"net/http"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// Login trades a password for a bearer token.
func (h *Handlers) Login(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req accounts.LoginRequest) (any, error) {
		return h.accounts.Login(c.Request().Context(), c.RealIP(), req)
	})
}

// Logout ends the session whose token the request carries.
func (h *Handlers) Logout(c echo.Context) error {
	return noContent(c, h.accounts.Logout(c.Request().Context(), h.sessions.Token(c)))
}

// LogoutEverywhere ends all of the caller's sessions.
func (h *Handlers) LogoutEverywhere(c echo.Context) error {
	return noContent(c, h.accounts.LogoutEverywhere(c.Request().Context(), principal(c)))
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
	return h.render(c, http.StatusOK, views.LoginPage(next, h.accounts.Abilities(), views.Form{}))
}

// SubmitLogin signs a browser in, and sends it on to the link that it had opened.
func (h *Handlers) SubmitLogin(c echo.Context) error {
	var req accounts.LoginRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	next := localPath(c.FormValue("next"))
	session, err := h.accounts.Login(c.Request().Context(), c.RealIP(), req)
	return h.enter(c, session, next, err)
}

// enter ends a browser's sign-in, of whatever kind.
func (h *Handlers) enter(c echo.Context, session accounts.Session, next string, err error) error {
	if err != nil {
		form, status := h.refused(c, err)
		return h.render(c, status, views.LoginPage(next, h.accounts.Abilities(), form))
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
	return seeOther(c, localPath(cmp.Or(c.FormValue("next"), "/login")))
}

// SubmitLogoutEverywhere signs out every browser of the caller, this one too.
func (h *Handlers) SubmitLogoutEverywhere(c echo.Context) error {
	if err := h.accounts.LogoutEverywhere(c.Request().Context(), principal(c)); err != nil {
		return err
	}
	return h.SubmitLogout(c)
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

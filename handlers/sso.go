package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/sso"
)

// maxSSONext leaves room for the rest of the ticket in the 4 KiB that browsers allow a cookie.
const maxSSONext = 2000

// StartSSO sends the browser to the provider.
func (h *Handlers) StartSSO(c echo.Context) error {
	next := localPath(c.QueryParam("next"))
	if len(next) > maxSSONext {
		next, _, _ = strings.Cut(next[:maxSSONext], "?")
	}
	start, err := h.accounts.StartSSO(c.Request().Context(), next)
	if err != nil {
		return h.enter(c, accounts.Session{}, next, err)
	}
	cookie := h.ssoCookie(start.State)
	cookie.Value, cookie.MaxAge = start.Ticket, int(accounts.SSOPatience.Seconds())
	c.SetCookie(cookie)
	return seeOther(c, start.URL)
}

// FinishSSO is where the provider sends the browser back to.
func (h *Handlers) FinishSSO(c echo.Context) error {
	var answer sso.Answer
	if err := bindQuery(c, &answer); err != nil {
		return err
	}
	cookie := h.ssoCookie(answer.State)
	cookie.MaxAge = -1
	c.SetCookie(cookie)
	session, next, err := h.accounts.FinishSSO(c.Request().Context(), c.RealIP(), cookieValue(c, cookie.Name), answer)
	return h.enter(c, session, localPath(next), err)
}

// ssoCookie is named after its sign-in, so that several tabs can sign in at once.
func (h *Handlers) ssoCookie(state string) *http.Cookie {
	return &http.Cookie{
		Name: "logbay_sso_" + state, Path: accounts.SSOCallbackPath, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: h.publicURL != nil && h.publicURL.Scheme == "https",
	}
}

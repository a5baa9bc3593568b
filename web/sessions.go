package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/handlers"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
)

const (
	sessionCookie = "logbay_session"
	// refusalKey holds, in a request's context, why it has no caller.
	refusalKey = "refusal"
)

// sessions finds out who is calling, from a bearer token or the session cookie.
type sessions struct {
	accounts *accounts.Service
	https    bool
}

// Token prefers a bearer token. Another scheme is not ours: a proxy in front may ask for Basic.
func (s sessions) Token(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return token
	}
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}

func (s sessions) Start(c echo.Context, session accounts.Session) {
	cookie := s.cookie(c)
	cookie.Value, cookie.Expires = session.Token, session.ExpiresAt
	c.SetCookie(cookie)
}

func (s sessions) End(c echo.Context) {
	cookie := s.cookie(c)
	cookie.MaxAge = -1
	c.SetCookie(cookie)
}

// cookie is Lax, not Strict, so that a link in a chat opens signed in.
func (s sessions) cookie(c echo.Context) *http.Cookie {
	return &http.Cookie{
		Name: sessionCookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.https || c.Scheme() == "https",
	}
}

// identify refuses nothing, or a stale cookie would shut its owner out of the sign-in page.
func (s sessions) identify(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.SetRequest(c.Request().WithContext(audit.WithAddress(c.Request().Context(), c.RealIP())))
		who, err := s.accounts.Authenticate(c.Request().Context(), s.Token(c))
		switch {
		case err != nil:
			c.Set(refusalKey, err)
		case who == access.Principal{}:
			c.Set(refusalKey, fault.New(fault.SignedOut, `Sign in first, or send a token as "Authorization: Bearer TOKEN".`))
		default:
			handlers.SetPrincipal(c, who)
		}
		return next(c)
	}
}

func requireCaller(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err, ok := c.Get(refusalKey).(error); ok {
			return err
		}
		return next(c)
	}
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// AccountPage is the caller's own.
func (h *Handlers) AccountPage(c echo.Context) error {
	return h.showAccount(c, http.StatusOK, views.AccountDetail{Saved: c.QueryParam("saved")})
}

// SubmitName renames the caller.
func (h *Handlers) SubmitName(c echo.Context) error {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	req := accounts.AccountRequest{Name: new(c.FormValue("name"))}
	if _, err := h.accounts.ChangeAccount(c.Request().Context(), principal(c), me.Email, req); err != nil {
		form, status := h.refused(c, err)
		return h.showAccount(c, status, views.AccountDetail{NameForm: form})
	}
	return seeOther(c, "/account?saved=name")
}

// SubmitPassword changes the caller's password. This browser alone stays signed in.
func (h *Handlers) SubmitPassword(c echo.Context) error {
	var req accounts.PasswordRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	session, err := h.accounts.ChangePassword(c.Request().Context(), principal(c), c.RealIP(), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showAccount(c, status, views.AccountDetail{PasswordForm: form})
	}
	return h.enter(c, session, "/account?saved=password", nil)
}

// SubmitAPIToken answers with the page itself, as the secret must not go into an address.
func (h *Handlers) SubmitAPIToken(c echo.Context) error {
	var req accounts.APITokenRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	token, err := h.apiToken(c, req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showAccount(c, status, views.AccountDetail{TokenForm: form})
	}
	return h.showAccount(c, http.StatusCreated, views.AccountDetail{NewToken: &token})
}

// SubmitRevokeAPIToken deletes one of the caller's API tokens.
func (h *Handlers) SubmitRevokeAPIToken(c echo.Context) error {
	if err := h.accounts.RevokeAPIToken(c.Request().Context(), principal(c), c.Param("token")); err != nil {
		return err
	}
	return seeOther(c, "/account")
}

func (h *Handlers) showAccount(c echo.Context, status int, view views.AccountDetail) error {
	ctx, who := c.Request().Context(), principal(c)
	me, err := h.accounts.Me(ctx, who)
	if err != nil {
		return err
	}
	if view.Account, err = h.accounts.Account(ctx, who, me.Email); err != nil {
		return err
	}
	if view.Tokens, err = h.accounts.APITokens(ctx, who); err != nil {
		return err
	}
	return h.render(c, status, views.AccountPage(view))
}

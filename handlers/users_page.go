package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// UsersPage lists everyone.
func (h *Handlers) UsersPage(c echo.Context) error {
	return h.showUsers(c, views.Form{}, http.StatusOK)
}

// SubmitUser adds a user.
func (h *Handlers) SubmitUser(c echo.Context) error {
	var req accounts.UserRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	user, err := h.accounts.CreateUser(c.Request().Context(), principal(c), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showUsers(c, form, status)
	}
	return seeOther(c, views.UserURL(user.Email)+"?added")
}

func (h *Handlers) showUsers(c echo.Context, form views.Form, status int) error {
	req, err := listPageOf(c)
	if err != nil {
		return err
	}
	users, err := h.accounts.Users(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return h.render(c, status, views.UsersPage(users, form))
}

// UserPage shows one user to an administrator.
func (h *Handlers) UserPage(c echo.Context) error {
	return h.showUser(c, http.StatusOK, views.UserDetail{Added: c.QueryParams().Has("added")})
}

// SubmitUserChange disables or enables a user, or makes or unmakes an administrator.
func (h *Handlers) SubmitUserChange(c echo.Context) error {
	var req accounts.AccountRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	account, err := h.accounts.ChangeAccount(c.Request().Context(), principal(c), c.Param("email"), req)
	if err != nil {
		return h.refuseOnUser(c, err)
	}
	return seeOther(c, views.UserURL(account.Email))
}

// SubmitResetLink answers with the page itself, as the link must not go into an address.
func (h *Handlers) SubmitResetLink(c echo.Context) error {
	link, err := h.resetLink(c)
	if err != nil {
		return h.refuseOnUser(c, err)
	}
	return h.showUser(c, http.StatusCreated, views.UserDetail{Reset: &link})
}

func (h *Handlers) refuseOnUser(c echo.Context, err error) error {
	if me := h.frame(c).User; me == nil || !me.Admin {
		return err // the page has no such form for this caller
	}
	form, status := h.refused(c, err)
	return h.showUser(c, status, views.UserDetail{Form: form})
}

func (h *Handlers) showUser(c echo.Context, status int, view views.UserDetail) (err error) {
	if view.Account, err = h.accounts.Account(c.Request().Context(), principal(c), c.Param("email")); err != nil {
		return err
	}
	if view.ID == principal(c).UserID() && !view.Admin {
		return seeOther(c, "/account")
	}
	return h.render(c, status, views.UserPage(view))
}

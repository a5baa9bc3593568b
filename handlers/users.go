package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
)

// Me describes the caller.
func (h *Handlers) Me(c echo.Context) error {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, me)
}

// ListUsers lists everyone.
func (h *Handlers) ListUsers(c echo.Context) error {
	return sendListing(c, "users", h.accounts.Users)
}

// CreateUser adds a user.
func (h *Handlers) CreateUser(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req accounts.UserRequest) (any, error) {
		return h.accounts.CreateUser(c.Request().Context(), principal(c), req)
	})
}

// GetUser returns a user with their teams and groups.
func (h *Handlers) GetUser(c echo.Context) error {
	account, err := h.accounts.Account(c.Request().Context(), principal(c), c.Param("email"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, account)
}

// ChangeUser renames, disables or enables a user, or makes or unmakes an administrator.
func (h *Handlers) ChangeUser(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req accounts.AccountRequest) (any, error) {
		return h.accounts.ChangeAccount(c.Request().Context(), principal(c), c.Param("email"), req)
	})
}

// GetSettings returns what administrators have decided for everyone.
func (h *Handlers) GetSettings(c echo.Context) error {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, me.Settings)
}

// ChangeSettings changes that.
func (h *Handlers) ChangeSettings(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req accounts.SettingsRequest) (any, error) {
		return h.accounts.ChangeSettings(c.Request().Context(), principal(c), req)
	})
}

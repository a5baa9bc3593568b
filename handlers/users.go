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
	users, err := h.accounts.Users(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "users", users)
}

// CreateUser adds a user.
func (h *Handlers) CreateUser(c echo.Context) error {
	var req accounts.UserRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	user, err := h.accounts.CreateUser(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, user)
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
)

// ListTokens lists a table's ingest tokens, without their secrets.
func (h *Handlers) ListTokens(c echo.Context) error {
	tokens, err := h.accounts.Tokens(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendList(c, "tokens", tokens)
}

// CreateToken makes an ingest token. Only this answer holds its secret.
func (h *Handlers) CreateToken(c echo.Context) error {
	var req accounts.TokenRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	token, err := h.accounts.CreateToken(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, token)
}

// RevokeToken deletes an ingest token.
func (h *Handlers) RevokeToken(c echo.Context) error {
	if err := h.accounts.RevokeToken(c.Request().Context(), principal(c), c.Param("table"), c.Param("token")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

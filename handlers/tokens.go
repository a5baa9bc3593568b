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
	return answerJSON(c, http.StatusCreated, func(req accounts.TokenRequest) (any, error) {
		return h.accounts.CreateToken(c.Request().Context(), principal(c), c.Param("table"), req)
	})
}

// RevokeToken deletes an ingest token.
func (h *Handlers) RevokeToken(c echo.Context) error {
	return noContent(c, h.accounts.RevokeToken(c.Request().Context(), principal(c), c.Param("table"), c.Param("token")))
}

// AdoptToken makes the caller answer for an ingest token.
func (h *Handlers) AdoptToken(c echo.Context) error {
	return noContent(c, h.accounts.AdoptToken(c.Request().Context(), principal(c), c.Param("table"), c.Param("token")))
}

// ListLeftoverTokens lists a team's ingest tokens whose creators are gone.
func (h *Handlers) ListLeftoverTokens(c echo.Context) error {
	return sendTeamList(c, "tokens", h.accounts.LeftoverTokens)
}

// ListAPITokens lists the caller's API tokens, without their secrets.
func (h *Handlers) ListAPITokens(c echo.Context) error {
	tokens, err := h.accounts.APITokens(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "tokens", tokens)
}

// CreateAPIToken makes an API token. Only this answer holds its secret.
func (h *Handlers) CreateAPIToken(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req accounts.APITokenRequest) (any, error) { return h.apiToken(c, req) })
}

// apiToken asks again who is calling: a body that was held back must not make a token for a session that has ended since.
func (h *Handlers) apiToken(c echo.Context, req accounts.APITokenRequest) (accounts.NewAPIToken, error) {
	who, err := h.accounts.Authenticate(c.Request().Context(), h.sessions.Token(c))
	if err != nil {
		return accounts.NewAPIToken{}, err
	}
	return h.accounts.CreateAPIToken(c.Request().Context(), who, req)
}

// RevokeAPIToken deletes one of the caller's API tokens.
func (h *Handlers) RevokeAPIToken(c echo.Context) error {
	return noContent(c, h.accounts.RevokeAPIToken(c.Request().Context(), principal(c), c.Param("token")))
}

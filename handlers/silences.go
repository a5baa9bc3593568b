package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting"
)

// ListSilences lists those of the caller's teams, or of one.
func (h *Handlers) ListSilences(c echo.Context) error {
	silences, err := h.alerts.Silences(c.Request().Context(), principal(c), c.QueryParam("team"))
	if err != nil {
		return err
	}
	return sendList(c, "silences", silences)
}

// CreateSilence makes a silence.
func (h *Handlers) CreateSilence(c echo.Context) error {
	var req alerting.SilenceRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	silence, err := h.alerts.CreateSilence(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, silence)
}

// EndSilence ends a silence now.
func (h *Handlers) EndSilence(c echo.Context) error {
	if err := h.alerts.EndSilence(c.Request().Context(), principal(c), parseID(c.Param("silence"))); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/cost"
)

// TableUsage answers with what a table takes in and keeps.
func (h *Handlers) TableUsage(c echo.Context) error {
	var req cost.UsageRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	usage, err := h.cost.TableUsage(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, usage)
}

// TeamUsage answers with what a team's tables take in and keep.
func (h *Handlers) TeamUsage(c echo.Context) error {
	var req cost.UsageRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	usage, err := h.cost.TeamUsage(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, usage)
}

// GetLimits answers with a table's domain quotas and size cap.
func (h *Handlers) GetLimits(c echo.Context) error {
	limits, err := h.cost.Limits(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, limits)
}

// SetLimits replaces them.
func (h *Handlers) SetLimits(c echo.Context) error {
	var req cost.Limits
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	limits, err := h.cost.SetLimits(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, limits)
}

// PreviewLimits answers with what SetLimits would drop.
func (h *Handlers) PreviewLimits(c echo.Context) error {
	var req cost.Limits
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	loss, err := h.cost.PreviewLimits(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, loss)
}

// SetTeamQuota sets or lifts a team's daily quota.
func (h *Handlers) SetTeamQuota(c echo.Context) error {
	var req cost.TeamQuota
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	if err := h.cost.SetTeamQuota(c.Request().Context(), principal(c), c.Param("team"), req); err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, req)
}

// QuotaWarnings answers with the quotas that the caller should look at.
func (h *Handlers) QuotaWarnings(c echo.Context) error {
	attention, err := h.cost.Attention(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, attention)
}

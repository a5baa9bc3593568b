package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/retention"
)

// PreviewErasure counts the lines that an erasure would remove. The query comes in a body, since addresses get logged.
func (h *Handlers) PreviewErasure(c echo.Context) error {
	var req retention.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	preview, err := h.retention.Preview(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, preview)
}

// CreateErasure starts an erasure that has been previewed.
func (h *Handlers) CreateErasure(c echo.Context) error {
	var req retention.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	erasure, err := h.retention.Erase(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, erasure)
}

// ListErasures lists a table's.
func (h *Handlers) ListErasures(c echo.Context) error {
	erasures, err := h.retention.Erasures(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendList(c, "erasures", erasures)
}

// GetErasure says how far one has got.
func (h *Handlers) GetErasure(c echo.Context) error {
	erasure, err := h.retention.Erasure(c.Request().Context(), principal(c), c.Param("table"), parseID(c.Param("erasure")))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, erasure)
}

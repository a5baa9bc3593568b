package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/parsing"
)

// GetPipeline returns a table's steps.
func (h *Handlers) GetPipeline(c echo.Context) error {
	steps, err := h.parsing.Get(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, steps)
}

// PutPipeline replaces a table's steps.
func (h *Handlers) PutPipeline(c echo.Context) error {
	var req parsing.Pipeline
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	steps, err := h.parsing.Set(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, steps)
}

// PreviewPipeline says what steps would do to sample or recent lines.
func (h *Handlers) PreviewPipeline(c echo.Context) error {
	var req parsing.PreviewRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	preview, err := h.parsing.Preview(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, preview)
}

// ProposeTable proposes a pipeline, columns and an order for sample lines.
func (h *Handlers) ProposeTable(c echo.Context) error {
	var req parsing.ProposalRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	proposal, err := h.parsing.Propose(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, proposal)
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/search"
)

// Search returns one page of lines.
func (h *Handlers) Search(c echo.Context) error {
	var req search.Request
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	result, err := h.search.Run(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, result)
}

// Aggregate returns metrics by fields.
func (h *Handlers) Aggregate(c echo.Context) error {
	var req search.AggregateRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	result, err := h.search.Aggregate(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, result)
}

// Values returns the most frequent values of a field.
func (h *Handlers) Values(c echo.Context) error {
	var req search.ValuesRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	values, err := h.search.Values(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendList(c, "values", values)
}

// Fields lists the fields that a table has seen.
func (h *Handlers) Fields(c echo.Context) error {
	fields, err := h.search.Fields(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendList(c, "fields", fields)
}

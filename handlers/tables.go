package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/tables"
)

// ListTables lists the tables that the caller may read.
func (h *Handlers) ListTables(c echo.Context) error {
	list, err := h.tables.List(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "tables", list)
}

// CreateTable makes a table.
func (h *Handlers) CreateTable(c echo.Context) error {
	var req tables.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	table, err := h.tables.Create(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, table)
}

// PreviewTable returns the DDL that CreateTable would run for the same body.
func (h *Handlers) PreviewTable(c echo.Context) error {
	var req tables.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	ddl, err := h.tables.Preview(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, map[string]string{"ddl": ddl})
}

// GetTable returns one table.
func (h *Handlers) GetTable(c echo.Context) error {
	table, err := h.tables.Get(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, table)
}

// UpdateTable changes the keys that the body names.
func (h *Handlers) UpdateTable(c echo.Context) error {
	var req tables.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	table, err := h.tables.Update(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, table)
}

// PreviewTableUpdate says what UpdateTable would do with the same body.
func (h *Handlers) PreviewTableUpdate(c echo.Context) error {
	var req tables.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	plan, err := h.tables.PreviewUpdate(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, plan)
}

// DeleteTable drops a table, which can then be restored for some days.
func (h *Handlers) DeleteTable(c echo.Context) error {
	if err := h.tables.Delete(c.Request().Context(), principal(c), c.Param("table")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// ListGenerations lists the physical tables that make up a table.
func (h *Handlers) ListGenerations(c echo.Context) error {
	list, err := h.tables.Generations(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendList(c, "generations", list)
}

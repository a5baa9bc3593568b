package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

// ListDroppedTables lists the tables that the caller can restore.
func (h *Handlers) ListDroppedTables(c echo.Context) error {
	list, err := h.tables.ListDropped(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "dropped_tables", list)
}

// RestoreTable brings a dropped table back. The body may be left out.
func (h *Handlers) RestoreTable(c echo.Context) error {
	var req tables.RestoreRequest
	if c.Request().ContentLength != 0 {
		if err := bindJSON(c, &req); err != nil {
			return err
		}
	}
	table, err := h.tables.Restore(c.Request().Context(), principal(c), droppedID(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, table)
}

// PurgeTable deletes a dropped table for good.
func (h *Handlers) PurgeTable(c echo.Context) error {
	if err := h.tables.Purge(c.Request().Context(), principal(c), droppedID(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// DroppedTablesPage lists the tables that the user can restore.
func (h *Handlers) DroppedTablesPage(c echo.Context) error {
	return h.showDropped(c, http.StatusOK, views.DroppedTables{})
}

// SubmitRestoreTable brings a dropped table back, or asks for another name.
func (h *Handlers) SubmitRestoreTable(c echo.Context) error {
	table, err := h.tables.Restore(c.Request().Context(), principal(c), droppedID(c), tables.RestoreRequest{Name: strings.TrimSpace(c.FormValue("name"))})
	if err != nil {
		form, status := h.refused(c, err)
		return h.showDropped(c, status, views.DroppedTables{Form: form, Refused: droppedID(c)})
	}
	return seeOther(c, views.TableURL(table.Name))
}

// SubmitPurgeTable deletes a dropped table for good.
func (h *Handlers) SubmitPurgeTable(c echo.Context) error {
	if err := h.tables.Purge(c.Request().Context(), principal(c), droppedID(c)); err != nil {
		return err
	}
	return seeOther(c, views.DroppedTablesURL)
}

func (h *Handlers) showDropped(c echo.Context, status int, view views.DroppedTables) (err error) {
	if view.List, err = h.tables.ListDropped(c.Request().Context(), principal(c)); err != nil {
		return err
	}
	return h.render(c, status, views.DroppedTablesPage(view))
}

func droppedID(c echo.Context) int64 { return parseID(c.Param("dropped")) }

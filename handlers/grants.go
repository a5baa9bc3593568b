package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/sharing"
)

// ListGrants lists those with whom a table is shared.
func (h *Handlers) ListGrants(c echo.Context) error {
	grants, err := h.sharing.List(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendList(c, "grants", grants)
}

// PutGrant shares a table, or replaces the terms on which it is shared.
func (h *Handlers) PutGrant(c echo.Context) error {
	var req sharing.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	stored, err := h.sharing.Put(c.Request().Context(), principal(c), c.Param("table"), c.Param("grantee"), req)
	if err != nil {
		return err
	}
	if stored.Created {
		return sendJSON(c, http.StatusCreated, stored)
	}
	return sendJSON(c, http.StatusOK, stored)
}

// DeleteGrant stops sharing a table with a team or a user.
func (h *Handlers) DeleteGrant(c echo.Context) error {
	if err := h.sharing.Delete(c.Request().Context(), principal(c), c.Param("table"), c.Param("grantee")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

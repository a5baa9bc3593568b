package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/views"
)

// Facets sums up the fields of the lines that match.
func (h *Handlers) Facets(c echo.Context) error { return answerQuery(c, h.search.Facets) }

// fieldsPart is the side bar's list, of the fields whose names hold the parameter field.
func (h *Handlers) fieldsPart(c echo.Context, view views.Search) (templ.Component, error) {
	req := search.FacetsRequest{Scope: inZone(view).Scope, Find: c.QueryParam("field")}
	facets, err := h.search.Facets(c.Request().Context(), principal(c), req)
	return views.FacetList(view, facets, req.Find), err
}

// fieldPart is the exact figures of one field.
func (h *Handlers) fieldPart(c echo.Context, view views.Search) (templ.Component, error) {
	req := search.FacetsRequest{Scope: inZone(view).Scope, Field: c.QueryParam("field")}
	if req.Field == "" {
		return nil, fault.InField("field", "Name the field whose figures you want, as in field=host.")
	}
	facets, err := h.search.Facets(c.Request().Context(), principal(c), req)
	return views.ExactFacet(view, facets), err
}

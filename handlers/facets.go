package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

var _ templ.Component = views.SearchPage(views.Search{})

// Facets sums up the fields of the lines that match.
func (h *Handlers) Facets(c echo.Context) error { return answerQuery(c, h.search.Facets) }

func (h *Handlers) fieldsPart(c echo.Context, view views.Search) (templ.Component, error) {
	return templ.NopComponent, nil
}

func (h *Handlers) fieldPart(c echo.Context, view views.Search) (templ.Component, error) {
	return templ.NopComponent, nil
}

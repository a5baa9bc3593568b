package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

var _ templ.Component = views.SearchPage(views.Search{})

func (h *Handlers) Changes(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) changesPart(c echo.Context, view views.Search) (templ.Component, error) {
	return templ.NopComponent, nil
}

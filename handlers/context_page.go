package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

var _ templ.Component = views.SearchPage(views.Search{})

func (h *Handlers) ContextPage(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) TracePage(c echo.Context) error { return echo.ErrNotFound }

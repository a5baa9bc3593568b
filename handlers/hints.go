package handlers

import (
	"context"
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"github.com/logbay/logbay/internal/access"

	"github.com/logbay/logbay/views"
)

var _ templ.Component = views.SearchPage(views.Search{})

func (h *Handlers) Hints(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) Complete(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) hintsPart(c echo.Context, view views.Search) (templ.Component, error) {
	return templ.NopComponent, nil
}

func (h *Handlers) retryAsPhrase(ctx context.Context, who access.Principal, view *views.Search, err error) error {
	return err
}

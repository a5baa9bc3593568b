package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

var _ templ.Component = views.SearchPage(views.Search{})

func (h *Handlers) ListSavedSearches(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) CreateSavedSearch(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) UpdateSavedSearch(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) DeleteSavedSearch(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) SavedSearchesPage(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) SubmitSavedSearch(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) SubmitDeleteSavedSearch(c echo.Context) error { return echo.ErrNotFound }

func (h *Handlers) savedPart(c echo.Context, view views.Search) (templ.Component, error) {
	return templ.NopComponent, nil
}

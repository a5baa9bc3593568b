package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/views"
)

// Patterns groups the matching messages into templates.
func (h *Handlers) Patterns(c echo.Context) error { return answerQuery(c, h.search.Patterns) }

func (h *Handlers) patternsPart(c echo.Context, view views.Search) (templ.Component, error) {
	var options struct {
		Limit int    `query:"patterns_limit"`
		Sort  string `query:"patterns_sort"`
	}
	if err := bindQuery(c, &options); err != nil {
		return nil, err
	}
	req := search.PatternsRequest{Scope: inZone(view).Scope, Limit: options.Limit, Sort: options.Sort}
	found, err := h.search.Patterns(c.Request().Context(), principal(c), req)
	return views.PatternList(view, found), err
}

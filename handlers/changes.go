package handlers

import (
	"errors"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/views"
)

// Changes says what sets a spike apart from the rest of the range.
func (h *Handlers) Changes(c echo.Context) error { return answerQuery(c, h.search.Changes) }

func (h *Handlers) changesPart(c echo.Context, view views.Search) (templ.Component, error) {
	req := search.ChangesRequest{Scope: inZone(view).Scope, SpikeFrom: view.Options.Get("spike_from"), SpikeTo: view.Options.Get("spike_to")}
	changes, err := h.search.Changes(c.Request().Context(), principal(c), req)
	// A selection passes from one search to the next, and the range may have moved off it.
	if problem, ok := errors.AsType[*fault.Error](err); ok && problem.Field == "spike_from" {
		return views.SpikeProblem(view, problem), nil
	}
	return views.ChangeLists(view, changes), err
}

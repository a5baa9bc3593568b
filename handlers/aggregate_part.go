package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/views"
)

// aggregatePart shows a mistake in the metrics under their form, so that it can be put right there.
func (h *Handlers) aggregatePart(c echo.Context, view views.Search) (templ.Component, error) {
	ctx, who := c.Request().Context(), principal(c)
	answer := views.NewAggregate(view)
	req := answer.Request
	req.Scope = inZone(view).Scope
	var err error
	if answer.Fields, err = h.search.Fields(ctx, who, search.Scope{Table: req.Table, Tables: req.Tables, As: req.As}); err != nil {
		return nil, err
	}
	if answer.OverTime {
		answer.Series, err = h.search.Series(ctx, who, req)
	} else {
		answer.Groups, err = h.search.Aggregate(ctx, who, req.AggregateRequest)
	}
	if fault.Is(err, fault.Invalid) || fault.Is(err, fault.TooCostly) {
		answer.Problem, err = fault.From(err), nil
	}
	return views.AggregateAnswer(answer), err
}

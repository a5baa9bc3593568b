package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/views"
)

// ContextPage shows a line among those before and after it.
func (h *Handlers) ContextPage(c echo.Context) error {
	view, err := newContextView(c)
	if err != nil {
		return err
	}
	ctx, who, status := c.Request().Context(), principal(c), http.StatusOK
	req := view.Request
	req.Scope = inZone(view.Search).Scope
	view.Surroundings, err = h.search.Context(ctx, who, req)
	if fault.Is(err, fault.Invalid) || fault.Is(err, fault.TooCostly) { // the line stays, under the query that is to be put right
		line, lineErr := h.search.Line(ctx, who, req.LineRequest)
		if lineErr != nil {
			return lineErr
		}
		view.Surroundings = search.Surroundings{Rows: []record.Row{line}}
		view.Problem, status = h.explain(c, err)
	} else if err != nil {
		return err
	}
	return h.render(c, status, views.ContextPage(view))
}

func newContextView(c echo.Context) (view views.Context, err error) {
	if err := bindQuery(c, &view.Request); err != nil {
		return view, err
	}
	// A click on a value sends a second filter, after the one that is typed.
	for i, filter := range c.QueryParams()["filter"] {
		if i > 0 {
			view.Request.Filter = syntax.Refine(view.Request.Filter, filter)
		}
	}
	scope := search.Scope{Table: view.Request.Table, As: view.Request.As, Zone: view.Request.Zone, Query: c.QueryParam("mark")}
	if view.Search, err = newSearchView(c, searchPageRequest{Request: search.Request{Scope: scope}}); err != nil {
		return view, err
	}
	view.Search.Options = map[string][]string{"column": c.QueryParams()["column"], "wrap": c.QueryParams()["wrap"]}
	for name, shown := range map[string]bool{"add_column": true, "remove_column": false} {
		if column := c.QueryParam(name); column != "" {
			view.Search.Options["column"] = view.Search.ColumnsWith(column, shown)
		}
	}
	view.Search.Result.Query, _ = syntax.Parse(scope.Query) // what cannot be read marks nothing
	return view, nil
}

// TracePage leads to the search for all the lines of one trace or request.
func (h *Handlers) TracePage(c echo.Context) error {
	var req search.TraceRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	found, err := h.search.Trace(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return seeOther(c, views.Search{Request: found}.URL())
}

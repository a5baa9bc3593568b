package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/views"
)

// SearchPage serves the search page, the pieces that update it in place, and its single lines.
func (h *Handlers) SearchPage(c echo.Context) error {
	var req searchPageRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	view, err := newSearchView(c, req)
	if err != nil {
		return err
	}
	if view.SearchFields, err = h.searchFields(c, view); err != nil {
		return err
	}
	view.OnSearchPage = true
	ctx, who := c.Request().Context(), principal(c)
	switch {
	case req.Line != "":
		return h.showLine(c, view, req)
	case !req.Fragment && req.wasRewritten(view.Request):
		return seeOther(c, view.URL())
	case req.Fragment && req.Part == "domains":
		if view.Domains, err = h.countDomains(ctx, who, view); err != nil {
			return err
		}
		return h.render(c, http.StatusOK, views.DomainList(view))
	case req.Fragment && req.Part == "rows":
		if view.Result, err = h.search.Run(ctx, who, inZone(view)); err != nil {
			return err
		}
		return h.render(c, http.StatusOK, views.SearchRows(view))
	case req.Fragment && req.Part == views.CountPart:
		return h.showCount(c, view, req.Counting)
	case req.Fragment && req.Part != "":
		part, err := h.loadPart(c, view, req.Part)
		if err != nil {
			return err
		}
		return h.render(c, http.StatusOK, views.Part(req.Part, part))
	}
	return h.showSearch(c, view, req)
}

// searchFields asks only about the view's tables, so that a mistake in its query or range is left to the search.
func (h *Handlers) searchFields(c echo.Context, view views.Search) ([]string, error) {
	return h.search.SearchFields(c.Request().Context(), principal(c), search.Scope{Table: view.Request.Table, Tables: view.Request.Tables})
}

// showSearch keeps the toolbar above a search that failed, so that it can be put right.
func (h *Handlers) showSearch(c echo.Context, view views.Search, req searchPageRequest) error {
	ctx, who := c.Request().Context(), principal(c)
	status := http.StatusOK
	err := h.runSearch(ctx, who, &view, h.searcher(c, req))
	if err == nil && req.Part == "domains" {
		view.Domains, err = h.countDomains(ctx, who, view)
	} else if err == nil && req.Part != "" && req.Part != views.CountPart {
		view.PartName = req.Part
		view.Part, err = h.loadPart(c, view, req.Part)
	}
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Forbidden) || fault.Is(err, fault.SignedOut) {
		return err
	} else if err != nil {
		view.Problem, status = h.explain(c, err)
	}
	if !req.Fragment || err == nil && len(view.Result.Rows) == 0 {
		if view.Tables, err = h.tables.Names(ctx, who); err != nil {
			return err
		}
	}
	if req.Fragment {
		return h.render(c, status, views.SearchView(view))
	}
	return h.render(c, status, views.SearchPage(view))
}

func (h *Handlers) runSearch(ctx context.Context, who access.Principal, view *views.Search, run func(*views.Search) error) (err error) {
	if view.Tails() {
		view.Result.Query, err = syntax.Parse(view.Request.Query)
	} else {
		if err = h.retryAsPhrase(ctx, who, view, run(view)); err == nil {
			view.ForgetStaleSpike()
		}
	}
	if err != nil || len(view.Result.Rows) > 0 {
		return err
	}
	view.Span, err = h.search.Span(ctx, who, inZone(*view).Scope)
	return err
}

// countDomains counts them all, not just those that are chosen. The list is never nil.
func (h *Handlers) countDomains(ctx context.Context, who access.Principal, view views.Search) ([]search.ValueCount, error) {
	scope := inZone(view).Scope
	scope.Domains = nil
	domains, err := h.search.Values(ctx, who, search.ValuesRequest{Scope: scope, Field: record.Domain, Limit: views.MostDomains})
	return append([]search.ValueCount{}, domains...), err
}

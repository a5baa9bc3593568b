package handlers

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/views"
)

// zoneCookie is where the page's script leaves the browser's time zone.
const zoneCookie = "tz"

// searchPageRequest is the API's search, and what the page adds to it.
type searchPageRequest struct {
	search.Request
	LineRequest
	// Filter is added to the query. A click on a value submits it.
	Filter string `query:"filter"`
	// Part is domains, rows or one that loadPart knows for a search, and fields, json or text for a line.
	Part string `query:"part"`
	// Fragment leaves out the page around what is asked for.
	Fragment bool `query:"fragment"`
}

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
	view.OnSearchPage = true
	ctx, who := c.Request().Context(), principal(c)
	switch {
	case req.Line != "":
		return h.showLine(c, view, req)
	case !req.Fragment && view.Request.Query+view.Request.From+view.Request.To != req.Query+req.From+req.To:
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
	case req.Fragment && req.Part != "":
		part, err := h.loadPart(c, view, req.Part)
		if err != nil {
			return err
		}
		return h.render(c, http.StatusOK, views.Part(req.Part, part))
	}
	return h.showSearch(c, view, req)
}

// newSearchView puts the request in the form in which its address means the same to everyone.
func newSearchView(c echo.Context, req searchPageRequest) (views.Search, error) {
	view := views.Search{Request: req.Request, Zone: time.UTC, Now: time.Now(), Options: searchOptions(c)}
	if req.Zone != "" {
		var err error
		if view.Zone, err = record.ParseZone(req.Zone); err != nil {
			return view, err
		}
	} else if zone, err := record.ParseZone(cookieValue(c, zoneCookie)); err == nil {
		view.Zone = zone
	}
	for _, end := range []*string{&view.Request.From, &view.Request.To} {
		*end = strings.TrimSpace(*end)
		if nanos, ok := query.ParseInstant(*end, view.Zone, view.Now); ok && !strings.HasPrefix(*end, "now") {
			*end = views.TimeParameter(time.Unix(0, nanos))
		}
	}
	view.Request.Domains = slices.DeleteFunc(req.Domains, func(domain string) bool { return domain == "" })
	if req.Filter != "" {
		view.Request.Query = syntax.Refine(req.Query, req.Filter)
	}
	view.Request.Histogram = nil
	return view, nil
}

// inZone is the view's request with the zone filled in, wherever that came from.
func inZone(view views.Search) search.Request {
	req := view.Request
	if req.Zone == "" {
		req.Zone = view.Zone.String()
	}
	return req
}

// showSearch keeps the toolbar above a search that failed, so that it can be put right.
func (h *Handlers) showSearch(c echo.Context, view views.Search, req searchPageRequest) error {
	ctx, who := c.Request().Context(), principal(c)
	status := http.StatusOK
	err := h.runSearch(ctx, who, &view)
	if err == nil && req.Part == "domains" {
		view.Domains, err = h.countDomains(ctx, who, view)
	} else if err == nil && req.Part != "" {
		view.PartName = req.Part
		view.Part, err = h.loadPart(c, view, req.Part)
	}
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Forbidden) || fault.Is(err, fault.SignedOut) {
		return err
	} else if err != nil {
		view.Problem, status = h.explain(c, err)
	}
	// Listing the tables asks the engine for their sizes, which an update in place can mostly do without.
	if !req.Fragment || err == nil && len(view.Result.Rows) == 0 {
		if view.Tables, err = h.tables.List(ctx, who); err != nil {
			return err
		}
	}
	if req.Fragment {
		return h.render(c, status, views.SearchView(view))
	}
	return h.render(c, status, views.SearchPage(view))
}

func (h *Handlers) runSearch(ctx context.Context, who access.Principal, view *views.Search) (err error) {
	view.Result, err = h.search.Run(ctx, who, inZone(*view))
	if err = h.retryAsPhrase(ctx, who, view, err); err != nil || len(view.Result.Rows) > 0 {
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

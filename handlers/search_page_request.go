package handlers

import (
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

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
	// AddColumn and RemoveColumn change the columns. An opened line submits them.
	AddColumn    string `query:"add_column"`
	RemoveColumn string `query:"remove_column"`
	// Part is domains, rows, count or one that loadPart knows for a search, and fields, json or text for a line.
	Part string `query:"part"`
	// Counting is the ticket with which the count part is asked for.
	Counting string `query:"counting"`
	// Fragment leaves out the page around what is asked for.
	Fragment bool `query:"fragment"`
}

// wasRewritten reports whether the address that reproduces the view is another than the one asked for.
func (req searchPageRequest) wasRewritten(as search.Request) bool {
	return as.Table != req.Table || as.Query != req.Query || as.From != req.From || as.To != req.To || req.AddColumn+req.RemoveColumn != ""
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
	view.Request.Table, view.Request.Tables = chosenTables(req.Scope)
	if req.Filter != "" {
		view.Request.Query = syntax.Refine(req.Query, req.Filter)
	}
	if column := req.AddColumn + req.RemoveColumn; column != "" {
		view.Options["column"] = view.ColumnsWith(column, req.AddColumn != "")
	}
	view.Request.Histogram = nil
	return view, nil
}

// chosenTables takes none to mean all, and gives one that was ticked alone its own page.
func chosenTables(scope search.Scope) (one string, several []string) {
	names := slices.Compact(slices.Sorted(slices.Values(scope.Tables)))
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	switch {
	case scope.Table != "":
		return scope.Table, nil
	case len(names) == 0 || slices.Contains(names, search.AllTables):
		return "", []string{search.AllTables}
	case len(names) == 1:
		return names[0], nil
	}
	return "", names
}

// inZone is the request to run for a view, with the zone filled in, wherever that came from.
func inZone(view views.Search) search.Request {
	req := view.Request
	if req.Zone == "" {
		req.Zone = view.Zone.String()
	}
	if !view.ListsRows() {
		req.Limit = 1
	}
	return req
}

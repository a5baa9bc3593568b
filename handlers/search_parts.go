package handlers

import (
	"maps"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/views"
)

// loadPart makes a part of the search page that is asked for after the rows, so as not to hold them up.
func (h *Handlers) loadPart(c echo.Context, view views.Search, name string) (templ.Component, error) {
	load, known := map[string]func(echo.Context, views.Search) (templ.Component, error){
		"fields": h.fieldsPart, "field": h.fieldPart, "hints": h.hintsPart, "saved": h.savedPart,
		"patterns": h.patternsPart, "changes": h.changesPart, "aggregate": h.aggregatePart,
	}[name]
	if !known {
		return nil, fault.InField("part", "The search page has no part %.40q. Leave that parameter out.", name)
	}
	return load(c, view)
}

// searchOptions are the parameters that are neither the search itself, nor meant for one request alone.
func searchOptions(c echo.Context) url.Values {
	others := []string{
		"table", "q", "from", "to", "arrived_from", "arrived_to", "lateness", "domain", "tz", "limit", "order", "cursor", "histogram", "view_as",
		"filter", "part", "counting", "fragment", "line", "at", "mark", "field", "add_column", "remove_column",
	}
	options := maps.Clone(c.QueryParams())
	maps.DeleteFunc(options, func(name string, _ []string) bool { return slices.Contains(others, name) })
	return options
}

package handlers

import (
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/views"
)

// consoleRows is as many as a page can show without slowing the browser. A chart takes search.MaxLimit.
const consoleRows = 1000

// SQLPage is the console, with the answer to the statement in its address.
func (h *Handlers) SQLPage(c echo.Context) error {
	var req struct {
		search.SQLRequest
		Show string `query:"show"`
		// Preset is a start, such as now-1h, that replaces the range.
		Preset   string `query:"preset"`
		Fragment bool   `query:"fragment"`
	}
	err := bindQuery(c, &req)
	if err != nil {
		return err
	}
	if req.Preset != "" {
		req.From, req.To = search.Instant(req.Preset), ""
	}
	req.SQL, req.Limit = strings.ReplaceAll(req.SQL, "\r\n", "\n"), consoleRows // a text area counts a line break as one character
	console := views.Console{Request: req.SQLRequest, Show: req.Show, Now: time.Now()}
	if console.Zone, err = record.ParseZone(req.Zone); err != nil {
		return err
	}
	if console.Charts() {
		req.Limit = search.MaxLimit
	}
	ctx, status := c.Request().Context(), http.StatusOK
	if console.Tables, err = h.tables.Names(ctx, principal(c)); err != nil {
		return err
	}
	if strings.TrimSpace(req.SQL) != "" {
		if console.Result, err = h.search.SQL(ctx, principal(c), req.SQLRequest); err != nil {
			console.Problem, status = h.explain(c, err)
		}
	}
	if req.Fragment {
		return h.render(c, status, views.ConsoleRegions(console))
	}
	return h.render(c, status, views.ConsolePage(console))
}

// OpenAsSQL leads from a search to the console.
func (h *Handlers) OpenAsSQL(c echo.Context) error {
	draft, err := h.draftSQL(c)
	if err != nil {
		return err
	}
	return seeOther(c, views.Console{Request: draft, Show: c.QueryParam("show")}.URL())
}

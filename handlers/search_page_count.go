package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

// searcher chooses how the page's search is run. Rows come before their count only where a script will fetch that:
// one asks for fragments, and leaves the zone in a cookie. With histogram=false they always do.
func (h *Handlers) searcher(c echo.Context, req searchPageRequest) func(*views.Search) error {
	ctx, who := c.Request().Context(), principal(c)
	return func(view *views.Search) (err error) {
		asked, mayWait := inZone(*view), req.Part == "" && view.MayCountLater()
		switch {
		case mayWait && req.Histogram != nil && !*req.Histogram:
			asked.Histogram, view.Counting = req.Histogram, &views.Counting{}
		case mayWait && (req.Fragment || cookieValue(c, zoneCookie) != ""):
			early, err := h.search.RunEarly(ctx, who, asked)
			if view.Result = early.Result; early.Ticket != "" {
				view.Counting = &views.Counting{Ticket: early.Ticket, Short: early.Short}
			}
			return err
		}
		view.Result, err = h.search.Run(ctx, who, asked)
		return err
	}
}

func (h *Handlers) showCount(c echo.Context, view views.Search, ticket string) (err error) {
	view.Request.Cursor = "" // only a first page is counted
	if view.Result, err = h.search.Finish(c.Request().Context(), principal(c), inZone(view), ticket); err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.SearchCount(view))
}

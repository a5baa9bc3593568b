package handlers

import (
	"bytes"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/views"
)

// TailRows is the tail for the search page: each event holds a row, as that page shows it.
func (h *Handlers) TailRows(c echo.Context) error {
	var req search.TailRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	view, err := newSearchView(c, searchPageRequest{Request: search.Request{Scope: req.Scope}})
	if err != nil {
		return err
	}
	req.Scope = inZone(view).Scope
	view.Result.Query, _ = syntax.Parse(req.Query) // the tail reports a mistake, after checking the caller's rights
	var html bytes.Buffer
	return h.streamTail(c, req, func(row record.Row) ([]byte, error) {
		html.Reset()
		err := views.TailRow(view, row).Render(c.Request().Context(), &html)
		return html.Bytes(), err
	})
}

package handlers

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/views"
)

// LineRequest names one line on the search page. Its time spares a look through the whole table.
type LineRequest struct {
	Line string `query:"line"`
	At   string `query:"at"`
	// Mark is the query whose matches are highlighted.
	Mark string `query:"mark"`
	// Field is the one to give whole, as text.
	Field string `query:"field"`
}

func (h *Handlers) showLine(c echo.Context, view views.Search, req searchPageRequest) error {
	scope := search.Scope{Table: req.Table, Tables: req.Tables, As: req.As}
	row, err := h.search.Line(c.Request().Context(), principal(c), search.LineRequest{Scope: scope, ID: req.Line, At: req.At})
	if err != nil {
		return err
	}
	view.Request.Table, view.Request.Query = cmp.Or(row.Table, req.Table), req.Mark
	line := views.Line{Search: view, Row: row}
	if line.Query, err = syntax.Parse(req.Mark); err != nil {
		return err
	}
	switch {
	case req.Part == "json":
		text, err := line.JSON()
		if err != nil {
			return err
		}
		return send(c, http.StatusOK, echo.MIMEApplicationJSON, text)
	case req.Part == "text":
		for _, field := range line.Fields() {
			if field.Name == req.Field {
				return send(c, http.StatusOK, echo.MIMETextPlainCharsetUTF8, []byte(field.String()))
			}
		}
		return fault.New(fault.NotFound, "This line has no field %.80q. Open the line to see its fields.", req.Field)
	case req.Fragment:
		line.Brief = req.Part != "fields"
		return h.render(c, http.StatusOK, views.LineDetail(line))
	}
	return h.render(c, http.StatusOK, views.LinePage(line))
}

package handlers

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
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
	row, err := h.findLine(c, req)
	if err != nil {
		return err
	}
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

func (h *Handlers) findLine(c echo.Context, req searchPageRequest) (record.Row, error) {
	at, timeErr := time.Parse(time.RFC3339, req.At)
	if _, idErr := strconv.ParseUint(req.Line, 10, 64); idErr != nil || timeErr != nil {
		return record.Row{}, fault.InField("line", "This link to a line is incomplete. Copy it again, with its line and at parameters.")
	}
	result, err := h.search.Run(c.Request().Context(), principal(c), search.Request{
		Scope: search.Scope{
			Table: req.Table, Query: record.ID + "=" + req.Line,
			From: views.TimeParameter(at), To: views.TimeParameter(at.Add(time.Millisecond)),
		},
		Limit: 1, Histogram: new(false),
	})
	if err != nil {
		return record.Row{}, err
	}
	if len(result.Rows) == 0 {
		return record.Row{}, fault.New(fault.NotFound, "This line is not in the table. It may have passed the table's retention.")
	}
	return result.Rows[0], nil
}

package handlers

import (
	"cmp"
	"encoding/csv"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/views"
)

// SearchAudit returns a page of a team's audit log or, with no team in the path, of the whole.
func (h *Handlers) SearchAudit(c echo.Context) error {
	var req audit.Request
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	page, err := h.audit.Search(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	overview, err := h.audit.Overview(c.Request().Context(), principal(c), req.Team)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, struct {
		audit.Page
		audit.Overview
	}{page, overview})
}

// AuditPage is SearchAudit for a browser.
func (h *Handlers) AuditPage(c echo.Context) error {
	view := views.Audit{Form: views.Form{Values: c.QueryParams()}}
	err := bindQuery(c, &view.Request)
	if err == nil {
		view.Overview, err = h.audit.Overview(c.Request().Context(), principal(c), view.Request.Team)
	}
	if err != nil {
		return err
	}
	if zone, err := record.ParseZone(cookieValue(c, zoneCookie)); err == nil {
		view.Request.Zone = cmp.Or(view.Request.Zone, zone.String())
	}
	status := http.StatusOK
	if view.Page, err = h.audit.Search(c.Request().Context(), principal(c), view.Request); err != nil {
		view.Form.Error, status = h.explain(c, err)
	}
	return h.render(c, status, views.AuditPage(view))
}

// ExportAudit streams every matching entry as CSV.
func (h *Handlers) ExportAudit(c echo.Context) error {
	var req struct {
		audit.Request
		BOM bool `query:"bom"`
	}
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	stream := h.newStream(c)
	name := cmp.Or(req.Team, "logbay") + "-audit-" + time.Now().UTC().Format("20060102-150405") + ".csv"
	stream.header.Set(echo.HeaderContentType, "text/csv; charset=utf-8")
	stream.header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))

	file, rows := csv.NewWriter(stream), [][]string{{"time", "actor", "address", "team", "action", "target", "detail", "id"}}
	if req.BOM {
		rows[0][0] = "\uFEFF" + rows[0][0]
	}
	err := h.audit.Export(c.Request().Context(), principal(c), req.Request, func(entries []audit.Entry) error {
		if err := stream.stillSignedIn(); err != nil {
			return err
		}
		for _, e := range entries {
			rows = append(rows, record.SpreadsheetRow([]string{
				e.Time.Format("2006-01-02T15:04:05.000Z07:00"), e.Actor, e.Address, e.Team, e.Action, e.Target, e.Detail, strconv.FormatInt(e.ID, 10),
			}))
		}
		err := file.WriteAll(rows)
		rows = rows[:0]
		return err
	})
	if err == nil || !c.Response().Committed {
		return err
	}
	// The client sees a transfer that never ended, and whoever opens the file sees why.
	problem, _ := h.explain(c, err)
	_ = file.WriteAll([][]string{{"THIS EXPORT IS INCOMPLETE. " + problem.Message}})
	_ = stream.flush()
	panic(http.ErrAbortHandler)
}

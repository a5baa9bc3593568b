package handlers

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

// tableForm is the new-table form. Its rows arrive as parallel lists.
type tableForm struct {
	Name          string   `form:"name"`
	Team          string   `form:"team"`
	RetentionDays string   `form:"retention_days"`
	TimeZone      string   `form:"time_zone"`
	OrderBy       string   `form:"order_by"`
	ColumnNames   []string `form:"column_name"`
	ColumnTypes   []string `form:"column_type"`
	IndexColumns  []string `form:"index_column"`
	IndexTypes    []string `form:"index_type"`
	// Pipeline is a proposal's steps, as JSON.
	Pipeline string `form:"pipeline"`
	// Preview is set by the button that only shows the DDL.
	Preview string `form:"preview"`
}

// request gives whatever was left blank its default. It is whole even when there is an error.
func (f tableForm) request() (req tables.Request, err error) {
	req = tables.Request{Name: strings.TrimSpace(f.Name), Team: f.Team}
	if zone := strings.TrimSpace(f.TimeZone); zone != "" {
		req.TimeZone = &zone
	}
	schema := f.schema()
	req.Columns, req.OrderBy, req.Indexes = schema.Columns, schema.OrderBy, schema.Indexes
	if strings.TrimSpace(f.RetentionDays) != "" {
		req.RetentionDays, err = parseRetention(f.RetentionDays)
	}
	return req, err
}

func filledRows[T any](names, kinds []string, row func(name, kind string) T) []T {
	rows := []T{}
	for i := range min(len(names), len(kinds)) {
		if name := strings.TrimSpace(names[i]); name != "" {
			rows = append(rows, row(name, kinds[i]))
		}
	}
	return rows
}

// NewTablePage shows the form for a new table.
func (h *Handlers) NewTablePage(c echo.Context) error {
	return h.showNewTable(c, tables.Request{Team: c.QueryParam("team")}, views.Form{}, http.StatusOK)
}

// SubmitNewTable makes the table, or only shows its DDL.
func (h *Handlers) SubmitNewTable(c echo.Context) error {
	var typed tableForm
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	req, err := typed.request()
	if err == nil && typed.Preview != "" {
		return h.showNewTable(c, req, sent(c), http.StatusOK)
	}
	var table tables.Table
	steps, badSteps := typed.pipeline()
	if err = cmp.Or(err, badSteps); err == nil {
		table, err = h.tables.Create(c.Request().Context(), principal(c), req)
	}
	if err == nil && len(steps.Steps) > 0 {
		_, err = h.parsing.Set(c.Request().Context(), principal(c), table.Name, steps)
	}
	if err != nil {
		form, status := h.refused(c, err)
		return h.showNewTable(c, req, form, status)
	}
	return seeOther(c, views.TableURL(table.Name))
}

func (h *Handlers) showNewTable(c echo.Context, req tables.Request, form views.Form, status int) error {
	ctx, who := c.Request().Context(), principal(c)
	me, err := h.accounts.Me(ctx, who)
	if err != nil {
		return err
	}
	teams := views.OwnedTeams(me)
	if len(teams) == 0 {
		return h.render(c, status, views.NoOwnTeamPage(me))
	}
	req.Team = cmp.Or(req.Team, teams[0])
	view := views.NewTable{Teams: teams, Request: req, Form: form}

	req.Name = cmp.Or(req.Name, views.ExampleTableName)
	if view.DDL, err = h.tables.Preview(ctx, who, req); fault.Is(err, fault.Internal) {
		return err
	} else if err != nil {
		view.PreviewError = fault.From(err).Message
	}
	return h.render(c, status, views.NewTablePage(view))
}

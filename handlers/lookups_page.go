package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/lookups"
	"github.com/logbay/logbay/views"
)

// LookupsPage lists a team's lookup tables.
func (h *Handlers) LookupsPage(c echo.Context) error {
	return h.showLookups(c, http.StatusOK, views.Form{})
}

// SubmitNewLookup makes a lookup table.
func (h *Handlers) SubmitNewLookup(c echo.Context) error {
	var req lookups.Settings
	if err := bindForm(c, &req); err != nil {
		return err
	}
	table, err := h.lookups.Create(c.Request().Context(), principal(c), c.Param("team"), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showLookups(c, status, form)
	}
	return seeOther(c, views.LookupURL(table.Name))
}

func (h *Handlers) showLookups(c echo.Context, status int, form views.Form) error {
	ctx, who := c.Request().Context(), principal(c)
	team, err := h.accounts.Team(ctx, who, c.Param("team"))
	if err != nil {
		return err
	}
	list, err := h.lookups.List(ctx, who, team.Name)
	if err != nil {
		return err
	}
	return h.render(c, status, views.LookupsPage(team.Name, team.Role, list, form))
}

// LookupPage shows a lookup table's rows.
func (h *Handlers) LookupPage(c echo.Context) error { return h.showLookup(c, views.Lookup{}, nil) }

// SubmitLookup changes a lookup table's settings.
func (h *Handlers) SubmitLookup(c echo.Context) error {
	var change lookups.Change
	if err := bindForm(c, &change); err != nil {
		return err
	}
	_, err := h.lookups.Update(c.Request().Context(), principal(c), c.Param("lookup"), change)
	return h.backToLookup(c, err)
}

// SubmitLookupRows takes a file, or pasted text, as rows.
func (h *Handlers) SubmitLookupRows(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("lookup")
	if _, err := h.lookups.Get(ctx, who, name); err != nil { // before the form is read
		return err
	}
	file := fileOf(c, lookups.MaxBody)
	outcome, err := h.lookups.Write(ctx, who, name, file, c.Request().PostForm.Get("replace") == "true")
	return h.showLookup(c, views.Lookup{Outcome: &outcome}, err)
}

// SubmitDeleteLookupRow deletes one row.
func (h *Handlers) SubmitDeleteLookupRow(c echo.Context) error {
	_, err := h.lookups.DeleteRow(c.Request().Context(), principal(c), c.Param("lookup"), c.FormValue("key"))
	return h.backToLookup(c, err)
}

// SubmitDeleteLookup removes a lookup table.
func (h *Handlers) SubmitDeleteLookup(c echo.Context) error {
	table, err := h.lookups.Get(c.Request().Context(), principal(c), c.Param("lookup"))
	if err == nil {
		err = h.lookups.Delete(c.Request().Context(), principal(c), table.Name)
	}
	if err != nil {
		return err
	}
	return seeOther(c, views.LookupsURL(table.Team))
}

func (h *Handlers) backToLookup(c echo.Context, err error) error {
	if err != nil {
		return h.showLookup(c, views.Lookup{}, err)
	}
	return seeOther(c, views.LookupURL(c.Param("lookup")))
}

func (h *Handlers) showLookup(c echo.Context, view views.Lookup, refusal error) (err error) {
	ctx, who, name, status := c.Request().Context(), principal(c), c.Param("lookup"), http.StatusOK
	if fault.Is(refusal, fault.Forbidden) {
		return refusal
	} else if refusal != nil {
		view.Outcome = nil
		view.Form, status = h.refused(c, refusal)
	}
	if view.Table, err = h.lookups.Get(ctx, who, name); err != nil {
		return err
	}
	team, err := h.accounts.Team(ctx, who, view.Table.Team)
	if err != nil {
		return err
	}
	view.Role, view.Asked = team.Role, lookups.RowsRequest{Prefix: c.QueryParam("prefix"), Cursor: c.QueryParam("cursor"), Limit: listPageRows}
	if view.Page, err = h.lookups.Rows(ctx, who, name, view.Asked); err != nil {
		return err
	}
	return h.render(c, status, views.LookupPage(view))
}

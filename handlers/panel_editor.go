package handlers

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// PanelEditorPage shows the editor: for the panel id, for a copy of one, or for the new one that add describes.
func (h *Handlers) PanelEditorPage(c echo.Context) error {
	board, err := h.boardOf(c)
	if err != nil {
		return err
	}
	values, _ := url.ParseQuery(c.QueryParam("add"))
	if values.Get("table") == board.Table {
		values.Del("table")
	}
	if id := cmp.Or(c.QueryParam("id"), c.QueryParam("copy")); id != "" {
		panel, err := board.Panel(id)
		if err != nil {
			return err
		}
		values = panelValues(panel)
		values.Set("id", c.QueryParam("id"))
		values.Set("digest", dashboards.Digest(panel))
	}
	return h.showPanelEditor(c, http.StatusOK, board, views.Form{Values: values})
}

// SubmitPanel saves or removes the editor's panel, or else shows the editor again, in the shape that was asked for.
func (h *Handlers) SubmitPanel(c echo.Context) error {
	ctx, who := c.Request().Context(), principal(c)
	board, err := h.boardOf(c)
	if err == nil {
		err = bindForm(c, &struct{}{})
	}
	if err != nil {
		return err
	}
	form := sent(c)
	if form.Values == nil {
		form.Values = url.Values{}
	}
	panel, err := typedPanel(form.Values)
	switch do, digest := form.Values.Get("do"), form.Values.Get("digest"); {
	case do == "remove":
		_, err = h.boards.RemovePanel(ctx, who, board.ID, panel.ID, digest)
	case do != "save":
		form.Values = reshaped(form.Values, do)
		return h.showPanelEditor(c, http.StatusOK, board, form)
	case err != nil:
	case panel.ID == "":
		_, err = h.boards.AddPanel(ctx, who, board.ID, panel)
	default:
		_, err = h.boards.ReplacePanel(ctx, who, board.ID, panel, digest)
	}
	if err == nil {
		page, _ := h.lookAt(c, board, c.QueryParams())
		return seeOther(c, page.URL())
	}
	var status int
	form.Error, status = h.explain(c, err)
	if present, err := board.Panel(panel.ID); err == nil && form.Error.Field == "version" {
		form.Error = warnedOfOverwriting(form.Error)
		form.Values.Set("digest", dashboards.Digest(present))
	} else if err != nil && panel.ID != "" {
		form.Error = fault.New(fault.Conflict, "Someone has removed this panel. Save it to add it again.")
		form.Values.Del("id")
	}
	return h.showPanelEditor(c, status, board, form)
}

func (h *Handlers) showPanelEditor(c echo.Context, status int, board dashboards.Board, form views.Form) (err error) {
	ctx, who, editor := c.Request().Context(), principal(c), views.PanelEditor{Form: form}
	if editor.Tables, err = h.tables.Names(ctx, who); err != nil {
		return err
	}
	// What cannot be listed is only not offered. The preview says why.
	if table := cmp.Or(form.Values.Get("table"), board.Table); table != "" {
		editor.Fields, _ = h.search.Fields(ctx, who, search.Scope{Table: table})
	}
	startKind(form.Values, editor.Fields)
	page, _ := h.lookAt(c, board, c.QueryParams())
	page.Panels = nil // the draft shares no read with them
	var panel models.Panel
	if panel, err = typedPanel(form.Values); err != nil {
		editor.Preview, _ = h.shownPanel(c, page, panel, dashboards.Reading{Err: err})
	} else {
		editor.Preview, _ = h.readPanel(c, page, panel)
	}
	if problem := editor.Preview.Problem; problem != nil && form.Error != nil && problem.Message == form.Error.Message {
		editor.Form.Error = fault.New(fault.Invalid, "The panel was not saved.")
	}
	if wantsFragment(c) {
		return h.render(c, status, views.PanelEditorParts(editor))
	}
	return h.render(c, status, views.PanelEditorPage(editor))
}

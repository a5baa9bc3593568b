package handlers

import (
	"bytes"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/kibana"
	"github.com/logbay/logbay/views"
)

// ImportKibana makes boards of the export in the body.
func (h *Handlers) ImportKibana(c echo.Context) error {
	ctx, who := c.Request().Context(), principal(c)
	var req kibana.Request
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	if err := h.kibana.Allow(ctx, who, req.Team); err != nil { // before a form is read
		return err
	}
	report, err := h.kibana.Import(ctx, who, req, fileOf(c, kibana.MaxFileBytes))
	if err != nil {
		return err
	}
	return sendJSON(c, map[bool]int{true: http.StatusOK, false: http.StatusCreated}[req.DryRun], report)
}

// KibanaPage asks for an export.
func (h *Handlers) KibanaPage(c echo.Context) error {
	view, err := h.kibanaView(c)
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.KibanaPage(view))
}

// SubmitKibana shows what an export would become or, once the form says so, imports it.
func (h *Handlers) SubmitKibana(c echo.Context) error {
	view, err := h.kibanaView(c)
	if err != nil {
		return err
	}
	text, err := decode.ReadText(fileOf(c, kibana.MaxFileBytes), kibana.MaxFileBytes)
	form, status := c.Request().PostForm, http.StatusOK
	req := kibana.Request{Team: view.Team, Table: form.Get("table"), DryRun: form.Get("step") != "import"}
	for i, pattern := range form["pattern"][:min(len(form["pattern"]), len(form["mapped"]))] {
		req.Map = append(req.Map, pattern+"="+form["mapped"][i])
	}
	if err == nil {
		view.Report, err = h.kibana.Import(c.Request().Context(), principal(c), req, bytes.NewReader(text))
	}
	if view.Text = string(text); err != nil {
		view.Report = kibana.Report{}
		view.Form, status = h.refused(c, err)
	}
	return h.render(c, status, views.KibanaPage(view))
}

func (h *Handlers) kibanaView(c echo.Context) (view views.KibanaImport, err error) {
	ctx, who := c.Request().Context(), principal(c)
	view.Team = c.Param("team")
	view.Tables, err = h.kibana.Tables(ctx, who, view.Team)
	return view, err
}

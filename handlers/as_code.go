package handlers

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/manifest"
	"github.com/logbay/logbay/views"
)

// GetFile returns a team's objects as YAML.
func (h *Handlers) GetFile(c echo.Context) error {
	view, err := h.presentFile(c)
	if err != nil {
		return err
	}
	return send(c, http.StatusOK, "application/yaml", []byte(view.Text))
}

// PlanFile says what applying the YAML in the body would change.
func (h *Handlers) PlanFile(c echo.Context) error { return h.withFile(c, h.manifest.Plan) }

// ApplyFile makes a team match the YAML in the body.
func (h *Handlers) ApplyFile(c echo.Context) error { return h.withFile(c, h.manifest.Apply) }

func (h *Handlers) withFile(c echo.Context, use func(context.Context, access.Principal, manifest.Request) (manifest.Plan, error)) error {
	var req manifest.Request
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	if err := bindFile(c, &req); err != nil {
		return err
	}
	plan, err := use(c.Request().Context(), principal(c), req)
	if mistakes, ok := errors.AsType[manifest.Mistakes](err); ok {
		cause, status := h.explain(c, err)
		return sendJSONAs(c, status, "application/problem+json", struct {
			problem
			Mistakes manifest.Mistakes `json:"errors"`
		}{newProblem(cause, status), mistakes})
	}
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, plan)
}

// AsCodePage shows a team's file, for editing.
func (h *Handlers) AsCodePage(c echo.Context) error {
	view, err := h.presentFile(c)
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.AsCodePage(view))
}

// SubmitAsCode shows the plan of an edited file or, once its button names that plan, applies it.
func (h *Handlers) SubmitAsCode(c echo.Context) error {
	view, err := h.presentFile(c)
	req := manifest.Request{Team: view.Team}
	if err == nil {
		err = bindForm(c, &req)
	}
	if err != nil {
		return err
	}
	ctx, who, status := c.Request().Context(), principal(c), http.StatusOK
	view.Text, view.Prune = req.Text, req.Prune
	if req.Plan != "" {
		if view.Plan, err = h.manifest.Apply(ctx, who, req); err == nil {
			view.Applied = true
			return h.render(c, status, views.AsCodePage(view))
		}
		view.Problem, status = h.explain(c, err)
	}
	view.Plan, err = h.manifest.Plan(ctx, who, req)
	if errors.As(err, &view.Mistakes) {
		view.Problem, status = nil, statusOf(fault.Invalid)
	} else if err != nil && view.Problem == nil {
		view.Problem, status = h.explain(c, err)
	}
	return h.render(c, status, views.AsCodePage(view))
}

func (h *Handlers) presentFile(c echo.Context) (views.AsCode, error) {
	file, err := h.manifest.Get(c.Request().Context(), principal(c), c.Param("team"))
	if err != nil {
		return views.AsCode{}, err
	}
	text, err := file.Text()
	return views.AsCode{Team: file.Team, Text: text, Empty: len(file.Tables) == 0}, err
}

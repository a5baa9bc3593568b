package handlers

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// PipelinePage shows a table's steps, and what they do to its newest lines.
func (h *Handlers) PipelinePage(c echo.Context) error {
	present, err := h.parsing.Get(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return h.showPipeline(c, http.StatusOK, views.PipelineEditor{Steps: present.Steps, Saved: c.QueryParams().Has("saved")})
}

// SubmitPipeline carries out the button that was pressed. Only save stores anything.
func (h *Handlers) SubmitPipeline(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	form, err := c.FormParams()
	if err != nil {
		return unreadable(err, "The form could not be read. Reload the page and send it again.")
	}
	view := views.PipelineEditor{Steps: views.StepsOf(form), Sample: form.Get("sample"), Sent: true}
	switch action, argument, _ := strings.Cut(form.Get("do"), " "); action {
	case "save":
		if _, err = h.parsing.Set(ctx, who, name, parsing.Pipeline{Steps: view.Steps}); err == nil {
			return seeOther(c, views.PipelineURL(name)+"?saved")
		}
	case "propose":
		var proposal parsing.Proposal
		if proposal, err = h.parsing.Propose(ctx, who, parsing.ProposalRequest{Sample: view.Sample}); err == nil && len(proposal.Steps) == 0 {
			err = fault.InField("sample", "These lines need no steps, or share no layout that is known. Add a grok step of your own.")
		}
		view.Steps = append(proposal.Steps, view.Steps...)
	case "add":
		view.Steps, view.Added = append(view.Steps, models.Step{Type: form.Get("new")}), true
	default:
		view.Steps = rearranged(view.Steps, action, argument)
	}
	if err == nil {
		return h.showPipeline(c, http.StatusOK, view)
	}
	return h.refuseOwnersForm(c, err, func(form views.Form, status int) error {
		view.Error = form.Error
		return h.showPipeline(c, status, view)
	})
}

func rearranged(steps []models.Step, action, place string) []models.Step {
	switch at, err := strconv.Atoi(place); {
	case err != nil || at < 0 || at >= len(steps):
	case action == "remove":
		return slices.Delete(steps, at, at+1)
	case action == "up" && at > 0:
		steps[at-1], steps[at] = steps[at], steps[at-1]
	}
	return steps
}

func (h *Handlers) showPipeline(c echo.Context, status int, view views.PipelineEditor) (err error) {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	present, err := h.parsing.Get(ctx, who, name)
	if err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	draft := parsing.Pipeline{Steps: view.Steps}
	view.Unsaved = len(present.Changes(draft)) > 0
	view.Preview, err = h.parsing.Preview(ctx, who, name, parsing.PreviewRequest{Pipeline: draft, Sample: view.Sample})
	switch {
	case fault.Is(err, fault.Forbidden) && !view.Sent: // a viewer sees the steps alone
	case fault.Is(err, fault.Invalid), fault.Is(err, fault.Busy), fault.Is(err, fault.Limited):
		view.Error = fault.From(err)
	case err != nil:
		return err
	}
	return h.render(c, status, views.PipelinePage(view))
}

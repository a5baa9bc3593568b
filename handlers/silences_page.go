package handlers

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// SilencesPage lists the silences.
func (h *Handlers) SilencesPage(c echo.Context) (err error) {
	view := views.SilenceList{AlertClock: alertClock(c)}
	if err := bindQuery(c, &view.List); err != nil {
		return err
	}
	if view.Silences, err = h.alerts.Silences(c.Request().Context(), principal(c), ""); err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.SilencesPage(view))
}

// NewSilencePage shows the form for a silence, filled in for the alert that the address names, if any.
func (h *Handlers) NewSilencePage(c echo.Context) (err error) {
	view := views.SilenceEditor{Form: views.Form{Values: maps.Clone(c.QueryParams())}}
	if view.Draft, err = h.silenceDraft(c); err != nil {
		return err
	}
	if view.Draft != nil {
		view.Request = alerting.SilenceRequest{Team: view.Draft.Rule.Team, Matchers: view.Draft.Matchers}
	} else {
		view.Request = typedSilence(view.Form.Values)
	}
	return h.showSilenceEditor(c, http.StatusOK, view)
}

func (h *Handlers) silenceDraft(c echo.Context) (*alerting.SilenceDraft, error) {
	if c.QueryParam("alert") == "" {
		return nil, nil
	}
	draft, err := h.alerts.DraftSilence(c.Request().Context(), principal(c), parseID(c.QueryParam("alert")), c.QueryParam("group"))
	return &draft, err
}

// typedSilence reads only the inputs that go with the chosen length.
func typedSilence(values url.Values) alerting.SilenceRequest {
	req := alerting.SilenceRequest{Team: values.Get("team"), Comment: values.Get("comment")}
	labels, ops, texts := values["label"], values["op"], values["value"]
	for i := range min(len(labels), len(ops), len(texts)) {
		if labels[i]+texts[i] != "" {
			req.Matchers = append(req.Matchers, models.Matcher{Label: labels[i], Op: ops[i], Value: texts[i]})
		}
	}
	switch length := values.Get("length"); length {
	case views.SilenceBetween:
		req.StartsAt, req.EndsAt, req.Zone = values.Get("starts_at"), values.Get("ends_at"), values.Get("tz")
	case views.SilenceWeekly:
		req.Weekly, req.Zone = &models.Weekly{Days: values["days"], From: values.Get("from"), To: values.Get("to")}, values.Get("tz")
	default:
		req.Duration = length
	}
	return req
}

// SubmitSilence makes a silence, or only shows what it would match.
func (h *Handlers) SubmitSilence(c echo.Context) (err error) {
	if err := bindForm(c, &struct{}{}); err != nil {
		return err
	}
	view, status := views.SilenceEditor{Form: sent(c)}, http.StatusOK
	if view.Request = typedSilence(view.Form.Values); !view.Form.Values.Has("preview") {
		if _, err = h.alerts.CreateSilence(c.Request().Context(), principal(c), view.Request); err == nil {
			return seeOther(c, views.SilencesURL)
		}
		view.Form, status = h.refused(c, err)
	}
	if view.Draft, err = h.silenceDraft(c); err != nil {
		return err
	}
	return h.showSilenceEditor(c, status, view)
}

func (h *Handlers) showSilenceEditor(c echo.Context, status int, view views.SilenceEditor) error {
	ctx, who := c.Request().Context(), principal(c)
	me, err := h.accounts.Me(ctx, who)
	if err != nil {
		return err
	}
	if view.AlertClock, view.Teams = alertClock(c), me.Teams; len(me.Teams) > 0 {
		view.Request.Team = cmp.Or(view.Request.Team, me.Teams[0].Name)
	}
	if len(view.Request.Matchers) > 0 {
		if view.Matching, err = h.alerts.PreviewSilence(ctx, who, view.Request); err != nil {
			view.Problem, _ = h.explain(c, err)
		}
	}
	if wantsFragment(c) {
		return h.render(c, status, views.SilenceMatches(view))
	}
	return h.render(c, status, views.SilenceEditorPage(view))
}

// SubmitQuickSilence silences one of a rule's alerts, or all, for an hour.
func (h *Handlers) SubmitQuickSilence(c echo.Context) error {
	ctx, who, group := c.Request().Context(), principal(c), c.FormValue("group")
	draft, err := h.alerts.DraftSilence(ctx, who, ruleID(c), group)
	if err != nil {
		return err
	}
	if group != "" && draft.Alert == nil && draft.Past == nil {
		return fault.New(fault.Conflict, "That alert is no longer active, so nothing was silenced.")
	}
	_, err = h.alerts.CreateSilence(ctx, who, alerting.SilenceRequest{Team: draft.Rule.Team, Matchers: draft.Matchers, Duration: "1h"})
	return backToAlerts(c, views.SilencesURL, err)
}

// SubmitEndSilence ends a silence now.
func (h *Handlers) SubmitEndSilence(c echo.Context) error {
	return backToAlerts(c, views.SilencesURL, h.alerts.EndSilence(c.Request().Context(), principal(c), parseID(c.Param("silence"))))
}

// PreviewSilence lists the active alerts that the silence in the body would cover.
func (h *Handlers) PreviewSilence(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req alerting.SilenceRequest) (any, error) {
		alerts, err := h.alerts.PreviewSilence(c.Request().Context(), principal(c), req)
		return listOf("active", alerts), err
	})
}

package handlers

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/views"
)

const deliveriesOfARule = 20

func alertClock(c echo.Context) views.AlertClock {
	zone, err := record.ParseZone(cookieValue(c, zoneCookie))
	if err != nil {
		zone = time.UTC
	}
	return views.AlertClock{Zone: zone, Now: time.Now()}
}

func (h *Handlers) alertOverview(c echo.Context) (view views.AlertOverview, err error) {
	view.AlertClock = alertClock(c)
	if err := bindQuery(c, &view.List); err != nil {
		return view, err
	}
	view.Rules, err = h.alerts.List(c.Request().Context(), principal(c), "")
	return view, err
}

// FiringPage shows what is firing or pending, and what keeps alerts from getting out.
func (h *Handlers) FiringPage(c echo.Context) error {
	ctx, who := c.Request().Context(), principal(c)
	view, err := h.alertOverview(c)
	if err != nil {
		return err
	}
	if view.Alerts, err = h.alerts.Alerts(ctx, who, alerting.AlertsRequest{}); err != nil {
		return err
	}
	for i, rule := range view.Rules {
		if i > 0 && view.Rules[i-1].Team == rule.Team {
			continue
		}
		own, err := h.channels.List(ctx, who, rule.Team)
		if err != nil {
			return err
		}
		view.Channels = append(view.Channels, own...)
	}
	return h.render(c, http.StatusOK, views.FiringPage(view))
}

// RulesPage lists the rules.
func (h *Handlers) RulesPage(c echo.Context) error {
	view, err := h.alertOverview(c)
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.RulesPage(view))
}

// RulePage shows a rule and its history. Its chart is left out until it is asked for as a part.
func (h *Handlers) RulePage(c echo.Context) (err error) {
	ctx, who, id := c.Request().Context(), principal(c), ruleID(c)
	view := views.RuleDetail{AlertClock: alertClock(c), Range: views.RuleRangeNamed(c.QueryParam("range"))}
	if err := bindQuery(c, &view.List); err != nil {
		return err
	}
	if view.Rule, err = h.alerts.Get(ctx, who, id); err != nil {
		return err
	}
	if view.Firings, err = h.alerts.History(ctx, who, id, alerting.HistoryRequest{Period: view.Range.Period()}); err != nil {
		return err
	}
	if c.QueryParam("part") == "chart" {
		if view.Chart, err = h.ruleChart(c, id, view.Rule.Spec); err != nil {
			view.ChartProblem, _ = h.explain(c, err)
		}
		if wantsFragment(c) {
			return h.render(c, http.StatusOK, views.RuleHistoryChart(view))
		}
	}
	if view.Alerts, err = h.alerts.Alerts(ctx, who, alerting.AlertsRequest{Rule: id}); err != nil {
		return err
	}
	if view.Channels, err = h.channels.List(ctx, who, view.Rule.Team); err != nil {
		return err
	}
	if view.Deliveries, err = h.channels.Deliveries(ctx, who, view.Rule.Team, channels.LogRequest{RuleID: id, Limit: deliveriesOfARule}); err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.RulePage(view))
}

// SubmitAcknowledge acknowledges one of a rule's alerts or all, or takes that back.
func (h *Handlers) SubmitAcknowledge(c echo.Context) error {
	req := alerting.Acknowledgement{Fingerprint: c.FormValue("group"), Undo: c.FormValue("undo") == "true"}
	return backToAlerts(c, alerting.RulePath(ruleID(c)), h.alerts.Acknowledge(c.Request().Context(), principal(c), ruleID(c), req))
}

// SubmitPauseRule pauses or resumes a rule.
func (h *Handlers) SubmitPauseRule(c echo.Context) error {
	ctx, who := c.Request().Context(), principal(c)
	rule, err := h.alerts.Get(ctx, who, ruleID(c))
	if err == nil {
		rule.Paused = c.FormValue("paused") != "false"
		_, err = h.alerts.Update(ctx, who, rule.ID, rule.Spec)
	}
	return backToAlerts(c, alerting.RulePath(rule.ID), err)
}

// SubmitDeleteRule deletes a rule.
func (h *Handlers) SubmitDeleteRule(c echo.Context) error {
	if err := h.alerts.Delete(c.Request().Context(), principal(c), ruleID(c)); err != nil {
		return err
	}
	return seeOther(c, views.RulesURL+strings.TrimSuffix("?"+c.QueryString(), "?"))
}

// backToAlerts ends a button's request on the page of alerts that held it, or else on another.
func backToAlerts(c echo.Context, otherwise string, err error) error {
	if err != nil {
		return err
	}
	if from, err := url.Parse(c.Request().Referer()); err == nil && strings.HasPrefix(from.Path, views.FiringURL) {
		return seeOther(c, from.RequestURI())
	}
	return seeOther(c, otherwise)
}

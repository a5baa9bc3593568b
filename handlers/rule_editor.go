package handlers

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

// NewRulePage shows the editor, filled in from the parameters that are named as a rule's keys.
func (h *Handlers) NewRulePage(c echo.Context) error {
	values := maps.Clone(c.QueryParams())
	spec, _ := typedRule(values) // the backtest, or saving, names the mistake
	whole := alerting.Complete(spec.AlertDefinition)
	values.Set("kind", whole.Kind)
	values.Set("time", whole.Time)
	values.Set("threshold", cmp.Or(values.Get("threshold"), "0"))
	return h.showRuleEditor(c, http.StatusOK, views.RuleEditor{Form: views.Form{Values: values}})
}

// EditRulePage shows the editor for a stored rule.
func (h *Handlers) EditRulePage(c echo.Context) error {
	rule, err := h.alerts.Get(c.Request().Context(), principal(c), ruleID(c))
	if err != nil {
		return err
	}
	return h.showRuleEditor(c, http.StatusOK, views.RuleEditor{Rule: rule, Form: views.Form{Values: ruleValues(rule.Spec)}})
}

// SubmitRule saves the editor's rule, new or stored, or only runs it over the past.
func (h *Handlers) SubmitRule(c echo.Context) (err error) {
	ctx, who, view := c.Request().Context(), principal(c), views.RuleEditor{}
	if err := bindForm(c, &struct{}{}); err != nil {
		return err
	}
	if c.Param("alert") != "" {
		if view.Rule, err = h.alerts.Get(ctx, who, ruleID(c)); err != nil {
			return err
		}
	}
	view.Form = sent(c)
	spec, err := typedRule(view.Form.Values)
	if spec.Team = cmp.Or(view.Rule.Team, spec.Team); err == nil && spec.Table == "" {
		err = fault.InField("table", "Choose the table that the rule reads.")
	} else if err == nil && spec.Team == "" {
		spec.Team, err = h.alerts.TeamReading(ctx, who, spec.Table)
	}
	var saved alerting.Rule
	switch {
	case err != nil:
	case view.Form.Values.Has("preview"):
		view.Chart, err = h.ruleChart(c, view.Rule.ID, spec)
	case view.Rule.ID == 0:
		saved, err = h.alerts.Create(ctx, who, spec)
	default:
		saved, err = h.alerts.Update(ctx, who, view.Rule.ID, spec)
	}
	status := http.StatusOK
	if err != nil {
		view.Form, status = h.refused(c, err)
	} else if saved.ID != 0 {
		return seeOther(c, alerting.RulePath(saved.ID))
	}
	return h.showRuleEditor(c, status, view)
}

// ruleChart runs a rule over the range that the request names.
func (h *Handlers) ruleChart(c echo.Context, id int64, spec alerting.Spec) (*views.RuleChart, error) {
	chart := views.RuleChart{AlertClock: alertClock(c), Definition: alerting.Complete(spec.AlertDefinition), Range: views.RuleRangeNamed(c.FormValue("range"))}
	var err error
	if chart.Backtest, err = h.alerts.Backtest(c.Request().Context(), principal(c), id, spec, chart.Range.Period()); err != nil {
		return nil, err
	}
	return &chart, nil
}

func (h *Handlers) showRuleEditor(c echo.Context, status int, view views.RuleEditor) error {
	ctx, who, values := c.Request().Context(), principal(c), view.Form.Values
	me, err := h.accounts.Me(ctx, who)
	if err != nil {
		return err
	}
	if view.Tables, err = h.tables.Names(ctx, who); err != nil {
		return err
	}
	if searched := values["table"]; len(searched) > 1 {
		view.Tables = slices.DeleteFunc(view.Tables, func(table tables.Table) bool { return !slices.Contains(searched, table.Name) })
		values.Del("table")
	}
	if len(view.Tables) == 1 && values.Get("table") == "" {
		values.Set("table", view.Tables[0].Name)
	}
	// What cannot be listed is only not offered. The backtest and saving say why.
	table := values.Get("table")
	if view.Teams, view.Team = me.Teams, cmp.Or(view.Rule.Team, values.Get("team")); view.Team == "" {
		view.Team, _ = h.alerts.TeamReading(ctx, who, table)
	}
	view.Channels, _ = h.channels.List(ctx, who, view.Team)
	if table != "" {
		view.Fields, _ = h.search.Fields(ctx, who, search.Scope{Table: table})
	}
	if wantsFragment(c) {
		return h.render(c, status, views.RuleEditorParts(view))
	}
	return h.render(c, status, views.RuleEditorPage(view))
}

func wantsFragment(c echo.Context) bool { return c.QueryParam("fragment") == "true" }

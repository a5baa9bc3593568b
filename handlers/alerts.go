package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting"
)

func ruleID(c echo.Context) int64 { return parseID(c.Param("alert")) }

// ListAlertRules lists those of the caller's teams, or of one.
func (h *Handlers) ListAlertRules(c echo.Context) error {
	rules, err := h.alerts.List(c.Request().Context(), principal(c), c.QueryParam("team"))
	if err != nil {
		return err
	}
	return sendList(c, "alerts", rules)
}

// CreateAlertRule makes a rule.
func (h *Handlers) CreateAlertRule(c echo.Context) error {
	var spec alerting.Spec
	if err := bindJSON(c, &spec); err != nil {
		return err
	}
	rule, err := h.alerts.Create(c.Request().Context(), principal(c), spec)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, rule)
}

// GetAlertRule answers with a rule, and how it stands.
func (h *Handlers) GetAlertRule(c echo.Context) error {
	rule, err := h.alerts.Get(c.Request().Context(), principal(c), ruleID(c))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, rule)
}

// UpdateAlertRule changes the keys that the body has.
func (h *Handlers) UpdateAlertRule(c echo.Context) error {
	rule, err := h.alerts.Get(c.Request().Context(), principal(c), ruleID(c))
	if err != nil {
		return err
	}
	spec := rule.Spec
	spec.Labels = nil // or JSON would add to them
	if err := bindJSON(c, &spec); err != nil {
		return err
	}
	if err := alerting.CheckPatch(rule.AlertDefinition, spec.AlertDefinition); err != nil {
		return err
	}
	if spec.Labels == nil {
		spec.Labels = rule.Labels
	}
	if rule, err = h.alerts.Update(c.Request().Context(), principal(c), rule.ID, spec); err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, rule)
}

// DeleteAlertRule deletes a rule.
func (h *Handlers) DeleteAlertRule(c echo.Context) error {
	if err := h.alerts.Delete(c.Request().Context(), principal(c), ruleID(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// BacktestDraft runs the rule in the body over the past.
func (h *Handlers) BacktestDraft(c echo.Context) error {
	var spec alerting.Spec
	if err := bindJSON(c, &spec); err != nil {
		return err
	}
	return h.sendBacktest(c, 0, spec)
}

// BacktestAlertRule runs a stored rule over the past.
func (h *Handlers) BacktestAlertRule(c echo.Context) error {
	rule, err := h.alerts.Get(c.Request().Context(), principal(c), ruleID(c))
	if err != nil {
		return err
	}
	return h.sendBacktest(c, rule.ID, rule.Spec)
}

func (h *Handlers) sendBacktest(c echo.Context, id int64, spec alerting.Spec) error {
	var period alerting.Period
	if err := bindQuery(c, &period); err != nil {
		return err
	}
	backtest, err := h.alerts.Backtest(c.Request().Context(), principal(c), id, spec, period)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, backtest)
}

// ListActiveAlerts lists what is firing or pending.
func (h *Handlers) ListActiveAlerts(c echo.Context) error {
	var req alerting.AlertsRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	alerts, err := h.alerts.Alerts(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendList(c, "active", alerts)
}

// AlertHistory lists the times that a rule has fired.
func (h *Handlers) AlertHistory(c echo.Context) error {
	var req alerting.HistoryRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	firings, err := h.alerts.History(c.Request().Context(), principal(c), ruleID(c), req)
	if err != nil {
		return err
	}
	return sendList(c, "firings", firings)
}

// AcknowledgeAlert stops the repeats of one of a rule's alerts, or of all. DELETE takes that back.
func (h *Handlers) AcknowledgeAlert(c echo.Context) error {
	req := alerting.Acknowledgement{Fingerprint: c.QueryParam("fingerprint"), Undo: c.Request().Method == http.MethodDelete}
	if err := h.alerts.Acknowledge(c.Request().Context(), principal(c), ruleID(c), req); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

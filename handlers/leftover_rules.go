package handlers

import "github.com/labstack/echo/v4"

// ListLeftoverRules lists a team's rules whose authors are gone.
func (h *Handlers) ListLeftoverRules(c echo.Context) error {
	return sendTeamList(c, "alerts", h.alerts.LeftoverRules)
}

// AdoptAlertRule makes the caller a rule's author.
func (h *Handlers) AdoptAlertRule(c echo.Context) error {
	return noContent(c, h.alerts.Adopt(c.Request().Context(), principal(c), ruleID(c)))
}

// SubmitAdoptRule does so from the team's page.
func (h *Handlers) SubmitAdoptRule(c echo.Context) error {
	return h.backToTeam(c, h.alerts.Adopt(c.Request().Context(), principal(c), ruleID(c)))
}

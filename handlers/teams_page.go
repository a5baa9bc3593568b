package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// TeamsPage lists the caller's teams.
func (h *Handlers) TeamsPage(c echo.Context) error {
	return h.showTeams(c, views.Form{}, http.StatusOK)
}

// SubmitTeam founds a team.
func (h *Handlers) SubmitTeam(c echo.Context) error {
	var req accounts.TeamRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	team, err := h.accounts.CreateTeam(c.Request().Context(), principal(c), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showTeams(c, form, status)
	}
	return seeOther(c, views.TeamURL(team.Name))
}

// SubmitSettings says who may found one.
func (h *Handlers) SubmitSettings(c echo.Context) error {
	var req accounts.SettingsRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	if _, err := h.accounts.ChangeSettings(c.Request().Context(), principal(c), req); err != nil {
		return err
	}
	return seeOther(c, "/teams")
}

func (h *Handlers) showTeams(c echo.Context, form views.Form, status int) error {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	req, err := listPageOf(c)
	if err != nil {
		return err
	}
	teams, err := h.accounts.FindTeams(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return h.render(c, status, views.TeamsPage(me, teams, form))
}

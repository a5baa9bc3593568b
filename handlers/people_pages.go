package handlers

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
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

func (h *Handlers) showTeams(c echo.Context, form views.Form, status int) error {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.TeamsPage(me, form))
}

// TeamPage shows a team's members.
func (h *Handlers) TeamPage(c echo.Context) error {
	return h.showTeam(c, views.Form{}, http.StatusOK)
}

// SubmitMember adds a member, or changes their role.
func (h *Handlers) SubmitMember(c echo.Context) error {
	var req accounts.MemberRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	if _, err := h.accounts.SetMember(c.Request().Context(), principal(c), c.Param("team"), req); err != nil {
		form, status := h.refused(c, err)
		return h.showTeam(c, form, status)
	}
	return seeOther(c, views.TeamURL(c.Param("team")))
}

// SubmitRemoveMember takes a user out of a team.
func (h *Handlers) SubmitRemoveMember(c echo.Context) error {
	ctx, who, team := c.Request().Context(), principal(c), c.Param("team")
	if err := h.accounts.RemoveMember(ctx, who, team, c.Param("email")); err != nil {
		form, status := h.refused(c, err)
		return h.showTeam(c, form, status)
	}
	if _, err := h.accounts.Team(ctx, who, team); fault.Is(err, fault.NotFound) {
		return seeOther(c, "/teams") // the caller has left it
	}
	return seeOther(c, views.TeamURL(team))
}

func (h *Handlers) showTeam(c echo.Context, form views.Form, status int) error {
	team, err := h.accounts.Team(c.Request().Context(), principal(c), c.Param("team"))
	if err != nil {
		return err
	}
	return h.render(c, status, views.TeamPage(team, form))
}

// UsersPage lists everyone.
func (h *Handlers) UsersPage(c echo.Context) error {
	return h.showUsers(c, views.Form{}, http.StatusOK)
}

// SubmitUser adds a user.
func (h *Handlers) SubmitUser(c echo.Context) error {
	var req accounts.UserRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	user, err := h.accounts.CreateUser(c.Request().Context(), principal(c), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showUsers(c, form, status)
	}
	return seeOther(c, "/users?"+url.Values{"added": {user.Email}}.Encode())
}

func (h *Handlers) showUsers(c echo.Context, form views.Form, status int) error {
	users, err := h.accounts.Users(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.UsersPage(users, c.QueryParam("added"), form))
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/models"
)

// ListTeams lists the caller's teams.
func (h *Handlers) ListTeams(c echo.Context) error {
	return sendListing(c, "teams", h.accounts.FindTeams)
}

// CreateTeam founds a team.
func (h *Handlers) CreateTeam(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req accounts.TeamRequest) (any, error) {
		return h.accounts.CreateTeam(c.Request().Context(), principal(c), req)
	})
}

// GetTeam returns a team with its members.
func (h *Handlers) GetTeam(c echo.Context) error {
	team, err := h.accounts.Team(c.Request().Context(), principal(c), c.Param("team"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, team)
}

type roleBody struct {
	Role models.Role `json:"role"`
}

// SetMember adds a member, or changes their role.
func (h *Handlers) SetMember(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(body roleBody) (any, error) {
		return h.accounts.SetMember(c.Request().Context(), principal(c), c.Param("team"), accounts.MemberRequest{Email: c.Param("email"), Role: body.Role})
	})
}

// RemoveMember takes a user out of a team.
func (h *Handlers) RemoveMember(c echo.Context) error {
	return noContent(c, h.accounts.RemoveMember(c.Request().Context(), principal(c), c.Param("team"), c.Param("email")))
}

// ListGroups lists the groups of single sign-on that have a role in a team.
func (h *Handlers) ListGroups(c echo.Context) error {
	return sendTeamList(c, "groups", h.accounts.Groups)
}

// SetGroup gives a group a role in a team.
func (h *Handlers) SetGroup(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(body roleBody) (any, error) {
		return h.accounts.SetGroup(c.Request().Context(), principal(c), c.Param("team"), accounts.GroupRequest{Group: c.Param("group"), Role: body.Role})
	})
}

// RemoveGroup takes a group's role away.
func (h *Handlers) RemoveGroup(c echo.Context) error {
	return noContent(c, h.accounts.RemoveGroup(c.Request().Context(), principal(c), c.Param("team"), c.Param("group")))
}

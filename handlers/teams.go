package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/models"
)

// ListTeams lists the caller's teams.
func (h *Handlers) ListTeams(c echo.Context) error {
	teams, err := h.accounts.Teams(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "teams", teams)
}

// CreateTeam founds a team.
func (h *Handlers) CreateTeam(c echo.Context) error {
	var req accounts.TeamRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	team, err := h.accounts.CreateTeam(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, team)
}

// GetTeam returns a team with its members.
func (h *Handlers) GetTeam(c echo.Context) error {
	team, err := h.accounts.Team(c.Request().Context(), principal(c), c.Param("team"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, team)
}

// SetMember adds a member, or changes their role.
func (h *Handlers) SetMember(c echo.Context) error {
	var body struct {
		Role models.Role `json:"role"`
	}
	if err := bindJSON(c, &body); err != nil {
		return err
	}
	req := accounts.MemberRequest{Email: c.Param("email"), Role: body.Role}
	member, err := h.accounts.SetMember(c.Request().Context(), principal(c), c.Param("team"), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, member)
}

// RemoveMember takes a user out of a team.
func (h *Handlers) RemoveMember(c echo.Context) error {
	if err := h.accounts.RemoveMember(c.Request().Context(), principal(c), c.Param("team"), c.Param("email")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// TeamPage shows a team's members and, to an owner, all the ways in.
func (h *Handlers) TeamPage(c echo.Context) error {
	return h.showTeam(c, http.StatusOK, views.TeamDetail{})
}

// SubmitMember adds a member, or changes their role.
func (h *Handlers) SubmitMember(c echo.Context) error {
	var req accounts.MemberRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	_, err := h.accounts.SetMember(c.Request().Context(), principal(c), c.Param("team"), req)
	return h.backToTeam(c, err)
}

// SubmitRemoveMember takes a user out of a team.
func (h *Handlers) SubmitRemoveMember(c echo.Context) error {
	ctx, who, team := c.Request().Context(), principal(c), c.Param("team")
	if err := h.accounts.RemoveMember(ctx, who, team, c.Param("email")); err != nil {
		return h.backToTeam(c, err)
	}
	if _, err := h.accounts.Team(ctx, who, team); fault.Is(err, fault.NotFound) {
		return seeOther(c, "/teams") // the caller has left it
	}
	return h.backToTeam(c, nil)
}

// SubmitInvite answers with the page itself, as the links must not go into an address.
func (h *Handlers) SubmitInvite(c echo.Context) error {
	var req accounts.InviteRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	result, err := h.invite(c, req)
	if err != nil {
		return h.backToTeam(c, err)
	}
	return h.showTeam(c, http.StatusCreated, views.TeamDetail{Invited: &result})
}

// SubmitTeamLink does so too.
func (h *Handlers) SubmitTeamLink(c echo.Context) error {
	var req accounts.TeamLinkRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	link, err := h.teamLink(c, req)
	if err != nil {
		return h.backToTeam(c, err)
	}
	return h.showTeam(c, http.StatusCreated, views.TeamDetail{NewLink: &link})
}

// SubmitRevokeInvitation makes an invitation useless.
func (h *Handlers) SubmitRevokeInvitation(c echo.Context) error {
	return h.backToTeam(c, h.accounts.RevokeInvitation(c.Request().Context(), principal(c), c.Param("team"), c.Param("invitation")))
}

// SubmitGroup gives a group of single sign-on a role.
func (h *Handlers) SubmitGroup(c echo.Context) error {
	var req accounts.GroupRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	_, err := h.accounts.SetGroup(c.Request().Context(), principal(c), c.Param("team"), req)
	return h.backToTeam(c, err)
}

// SubmitRemoveGroup takes it away.
func (h *Handlers) SubmitRemoveGroup(c echo.Context) error {
	return h.backToTeam(c, h.accounts.RemoveGroup(c.Request().Context(), principal(c), c.Param("team"), c.Param("group")))
}

// SubmitRevokeLeftover deletes an ingest token whose creator is gone.
func (h *Handlers) SubmitRevokeLeftover(c echo.Context) error {
	return h.backToTeam(c, h.accounts.RevokeToken(c.Request().Context(), principal(c), c.Param("table"), c.Param("token")))
}

// SubmitAdoptLeftover keeps one.
func (h *Handlers) SubmitAdoptLeftover(c echo.Context) error {
	return h.backToTeam(c, h.accounts.AdoptToken(c.Request().Context(), principal(c), c.Param("table"), c.Param("token")))
}

// backToTeam ends a form of the team's page, on the part of the list that it was sent from.
func (h *Handlers) backToTeam(c echo.Context, err error) error {
	if err != nil {
		form, status := h.refused(c, err)
		return h.showTeam(c, status, views.TeamDetail{Form: form})
	}
	req, err := listPageOf(c)
	if err != nil {
		return err
	}
	return seeOther(c, views.ListPageURL(views.TeamURL(c.Param("team")), req))
}

func (h *Handlers) showTeam(c echo.Context, status int, view views.TeamDetail) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("team")
	team, err := h.accounts.Team(ctx, who, name)
	if err != nil {
		return err
	}
	req, err := listPageOf(c)
	if err != nil {
		return err
	}
	view.Team, view.Can = team.TeamRole, h.accounts.Abilities()
	if view.Members, err = team.FindMembers(req); err != nil {
		return err
	}
	if team.Role == models.Owner {
		if view.Invitations, err = h.accounts.Invitations(ctx, who, name); err != nil {
			return err
		}
		if view.Groups, err = h.accounts.Groups(ctx, who, name); err != nil {
			return err
		}
		if view.LeftoverRules, err = h.alerts.LeftoverRules(ctx, who, name); err != nil {
			return err
		}
		if view.Leftovers, err = h.accounts.LeftoverTokens(ctx, who, name); err != nil {
			return err
		}
	}
	return h.render(c, status, views.TeamPage(view))
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// Invite brings a list of people into a team. Only this answer holds the links that were not mailed.
func (h *Handlers) Invite(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req accounts.InviteRequest) (any, error) { return h.invite(c, req) })
}

func (h *Handlers) invite(c echo.Context, req accounts.InviteRequest) (accounts.InviteResult, error) {
	result, err := h.accounts.Invite(c.Request().Context(), principal(c), c.Param("team"), req)
	base := h.absolute(c, "")
	for i, person := range result.People {
		if person.Link != "" {
			result.People[i].Link = base + person.Link
		}
	}
	return result, err
}

// CreateTeamLink makes a link with which anyone can join a team. Only this answer holds it.
func (h *Handlers) CreateTeamLink(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req accounts.TeamLinkRequest) (any, error) { return h.teamLink(c, req) })
}

func (h *Handlers) teamLink(c echo.Context, req accounts.TeamLinkRequest) (accounts.TeamLink, error) {
	link, err := h.accounts.CreateTeamLink(c.Request().Context(), principal(c), c.Param("team"), req)
	link.Link = h.absolute(c, link.Link)
	return link, err
}

// ListInvitations lists a team's open invitations.
func (h *Handlers) ListInvitations(c echo.Context) error {
	return sendTeamList(c, "invitations", h.accounts.Invitations)
}

// RevokeInvitation makes one useless.
func (h *Handlers) RevokeInvitation(c echo.Context) error {
	return noContent(c, h.accounts.RevokeInvitation(c.Request().Context(), principal(c), c.Param("team"), c.Param("invitation")))
}

// GetOffer says what an invitation's token would accept.
func (h *Handlers) GetOffer(c echo.Context) error {
	offer, err := h.accounts.Offer(c.Request().Context(), c.QueryParam("token"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, offer)
}

// Join accepts an invitation.
func (h *Handlers) Join(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req accounts.JoinRequest) (any, error) {
		return h.accounts.Join(c.Request().Context(), principal(c), req)
	})
}

// JoinPage is where an invitation's link leads.
func (h *Handlers) JoinPage(c echo.Context) error {
	return h.showJoin(c, c.QueryParam("token"), views.Form{}, http.StatusOK)
}

// SubmitJoin accepts an invitation, and leads to the logs.
func (h *Handlers) SubmitJoin(c echo.Context) error {
	var req accounts.JoinRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	result, err := h.accounts.Join(c.Request().Context(), principal(c), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showJoin(c, req.Token, form, status)
	}
	if result.Session != nil {
		h.sessions.Start(c, *result.Session)
	}
	return seeOther(c, "/tables")
}

func (h *Handlers) showJoin(c echo.Context, token string, form views.Form, status int) error {
	offer, err := h.accounts.Offer(c.Request().Context(), token)
	if err != nil {
		return err
	}
	return h.render(c, status, views.JoinPage(token, offer, h.accounts.Abilities(), form))
}

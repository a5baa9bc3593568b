package accounts

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// expiredShown is how long owners can still see that an invitation was never accepted.
const expiredShown = 30 * day

// TeamLinkRequest makes a link with which anyone can join a team. The Role defaults to viewer.
type TeamLinkRequest struct {
	Role      models.Role `json:"role" form:"role"`
	ExpiresIn string      `json:"expires_in" form:"expires_in"`
}

// TeamLink is such a link at the one moment when its secret is known.
type TeamLink struct {
	models.Invitation
	// Link is a path on this server.
	Link string `json:"link"`
}

// ListedInvitation is an invitation without its secret.
type ListedInvitation struct {
	models.Invitation
	Creator string `json:"created_by"`
	Expired bool   `json:"expired"`
}

// CreateTeamLink is for owners.
func (s *Service) CreateTeamLink(ctx context.Context, who access.Principal, teamName string, req TeamLinkRequest) (link TeamLink, err error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return TeamLink{}, err
	}
	if link.Invitation, err = s.newTerms(who, team, req.Role, req.ExpiresIn); err != nil {
		return TeamLink{}, err
	}
	if link.Role != models.Viewer && link.Role != models.Editor {
		return TeamLink{}, fault.InField("role", "A link for anyone makes viewers or editors. Invite owners and guests by their addresses.")
	}
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		link.Link, err = insertInvitation(roster{tx, who, team}, &link.Invitation)
		return err
	})
	link.SecretHash = ""
	return link, err
}

func insertInvitation(members roster, invitation *models.Invitation) (link string, err error) {
	invitation.ID = newID()
	link, invitation.SecretHash = newLink(JoinPath)
	if err := members.tx.Create(invitation).Error; err != nil {
		return "", err
	}
	detail := "as " + string(invitation.Role) + ", until " + invitation.ExpiresAt.Format(time.RFC3339)
	return link, members.record("invitation.create", invitee(*invitation), detail)
}

func invitee(invitation models.Invitation) string {
	return cmp.Or(invitation.Email, "anyone with the link "+invitation.ID)
}

// Invitations lists those of a team that have not been accepted, and its links for anyone. It is for owners.
func (s *Service) Invitations(ctx context.Context, who access.Principal, teamName string) (list []ListedInvitation, err error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Table("invitations AS i").
		Select("i.id, i.email, role, mailed, uses, i.created_at, expires_at, users.email AS creator, expires_at <= ? AS expired", s.moment()).
		Joins("JOIN users ON users.id = created_by").Where("team_id = ? AND expires_at >= ?", team.ID, s.moment().Add(-expiredShown)).
		Order("i.email, i.created_at").Scan(&list).Error
	return list, err
}

// RevokeInvitation makes a link useless. Those who have joined with it stay. It is for owners.
func (s *Service) RevokeInvitation(ctx context.Context, who access.Principal, teamName, id string) error {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Take(&models.Invitation{}, "id = ? AND team_id = ?", id, team.ID).Error; err != nil {
			return ifMissing(err, fault.New(fault.NotFound, "Team %q has no invitation with that id. It may have been accepted or revoked.", team.Name))
		}
		return withdraw(tx, who, "", "id = ?", id)
	})
}

// withdraw deletes the invitations that meet a condition, and records why.
func withdraw(tx *gorm.DB, by access.Principal, reason, condition string, arguments ...any) error {
	var invitations []models.Invitation
	err := tx.Where(condition, arguments...).Find(&invitations).Error
	for _, invitation := range invitations {
		event := audit.Event{By: by, TeamID: invitation.TeamID, Action: "invitation.revoke", Target: invitee(invitation), Detail: reason}
		if err := cmp.Or(tx.Delete(&invitation).Error, event.Record(tx)); err != nil {
			return err
		}
	}
	return err
}

package accounts

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// JoinPath is the page that an invitation's link opens.
const JoinPath = "/join"

// Offer is an invitation as the holder of its link sees it.
type Offer struct {
	Team      string      `json:"team"`
	Role      models.Role `json:"role"`
	From      string      `json:"from"`
	ExpiresAt time.Time   `json:"expires_at"`
	// Email is empty on a link for anyone. HasAccount says that its user must sign in to accept.
	Email      string `json:"email,omitempty"`
	HasAccount bool   `json:"has_account"`
}

// JoinRequest accepts an invitation. All but the Token describes a new account, for a caller who is not signed in.
type JoinRequest struct {
	Token    string `json:"token" form:"token"`
	Email    string `json:"email" form:"email"`
	Name     string `json:"name" form:"name"`
	Password string `json:"password" form:"password"`
}

// JoinResult has a Session if an account was made.
type JoinResult struct {
	*Session
	Team string `json:"team"`
}

// heldInvitation is an invitation that can be accepted, with its team and its maker.
type heldInvitation struct {
	models.Invitation
	team  models.Team
	maker models.User
}

// provesAddress is false of a link that an owner has seen: they could have opened it themselves.
func (i heldInvitation) provesAddress() bool { return i.Mailed || i.Email != "" && i.maker.Admin }

func (s *Service) findInvitation(db *gorm.DB, token string) (heldInvitation, error) {
	var invitation models.Invitation
	if err := db.Take(&invitation, "secret_hash = ?", hashOfLink(token)).Error; err != nil {
		return heldInvitation{}, ifMissing(err, fault.New(fault.NotFound,
			"This invitation has been used or withdrawn. If you have accepted it, sign in. Otherwise ask for a new one."))
	}
	held, err := hold(db, invitation)
	if err == nil && !s.now().Before(held.ExpiresAt) {
		err = fault.New(fault.NotFound, "This invitation has expired. Ask %s for a new one.", held.maker.Email)
	}
	return held, err
}

func hold(db *gorm.DB, invitation models.Invitation) (heldInvitation, error) {
	held := heldInvitation{Invitation: invitation}
	err := cmp.Or(db.Take(&held.team, invitation.TeamID).Error, db.Take(&held.maker, invitation.CreatedBy).Error)
	return held, err
}

// Offer says what token would accept. It spends nothing: mail scanners open links too.
func (s *Service) Offer(ctx context.Context, token string) (Offer, error) {
	held, err := s.findInvitation(s.db.Read(ctx), token)
	if err != nil {
		return Offer{}, err
	}
	user, err := userAt(s.db.Read(ctx), held.Email)
	return Offer{
		Team: held.team.Name, Role: held.Role, From: held.maker.Email, ExpiresAt: held.ExpiresAt, Email: held.Email, HasAccount: user.ID != 0,
	}, err
}

// Join accepts an invitation for the caller or, if that is nobody, for a new user. It never opens an account that exists.
func (s *Service) Join(ctx context.Context, who access.Principal, req JoinRequest) (result JoinResult, err error) {
	offer, err := s.Offer(ctx, req.Token)
	if err != nil {
		return JoinResult{}, err
	}
	var user models.User
	if who.UserID() != 0 {
		user, err = s.access.AuthorizeUser(ctx, who)
	} else {
		user, err = s.newUser(ctx, UserRequest{Email: cmp.Or(req.Email, offer.Email), Name: req.Name, Password: req.Password})
	}
	if err != nil {
		return JoinResult{}, err
	}
	if offer.Email != "" && offer.Email != user.Email {
		return JoinResult{}, fault.New(fault.Forbidden, "This invitation is for %s, not for %s.", offer.Email, user.Email)
	}
	result.Team = offer.Team
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		held, err := s.findInvitation(tx, req.Token)
		if err != nil {
			return err
		}
		if user.ID == 0 {
			if result.Session, err = s.enrol(tx, held, &user); err != nil {
				return err
			}
		}
		return accept(tx, held, user)
	})
	return result, err
}

func (s *Service) enrol(tx *gorm.DB, held heldInvitation, user *models.User) (*Session, error) {
	user.Unconfirmed = !held.provesAddress()
	err := insertUser(tx, access.Principal{}, user, "invited by "+held.maker.Email)
	if fault.Is(err, fault.Conflict) {
		err = about("email", fault.New(fault.Conflict, "%s already has an account. Sign in, and then accept the invitation.", user.Email))
	}
	if err != nil {
		return nil, err
	}
	session, err := s.signIn(tx, *user, "with an invitation", sessionLifetime)
	return &session, err
}

func accept(tx *gorm.DB, held heldInvitation, user models.User) error {
	members := roster{tx, access.User(user.ID), held.team}
	added, err := members.admit(user, held.Role)
	switch {
	case err != nil || held.Email == "" && !added:
		return err
	case held.Email == "":
		err = tx.Model(&held.Invitation).Update("uses", held.Uses+1).Error
	default:
		err = tx.Delete(&held.Invitation).Error
	}
	if err == nil && user.Unconfirmed && held.provesAddress() {
		err = tx.Model(&user).Update("unconfirmed", false).Error
	}
	if err != nil {
		return err
	}
	return members.record("invitation.accept", user.Email, "from "+held.maker.Email+", for "+invitee(held.Invitation))
}

// acceptAllFor spares the links to someone whose address a provider has vouched for.
func (s *Service) acceptAllFor(tx *gorm.DB, user models.User) (accepted bool, err error) {
	var invitations []models.Invitation
	err = tx.Find(&invitations, "email = ? AND expires_at > ?", user.Email, s.moment()).Error
	for _, invitation := range invitations {
		held, err := hold(tx, invitation)
		if err == nil {
			err = accept(tx, held, user)
		}
		if err != nil {
			return false, err
		}
	}
	return len(invitations) > 0, err
}

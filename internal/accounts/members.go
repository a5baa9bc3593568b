package accounts

import (
	"context"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// MemberRequest gives a user a role in a team.
type MemberRequest struct {
	Email string      `json:"email" form:"email"`
	Role  models.Role `json:"role" form:"role"`
}

// Member is a user in a team.
type Member struct {
	Email string      `json:"email"`
	Name  string      `json:"name"`
	Role  models.Role `json:"role"`
	// Group is the group of single sign-on that gives the role, if one does.
	Group       string `json:"group,omitempty" gorm:"column:sso_group"`
	Disabled    bool   `json:"disabled,omitempty"`
	Unconfirmed bool   `json:"unconfirmed,omitempty"`
}

// SetMember adds a user to a team, or changes their role. It is for owners.
func (s *Service) SetMember(ctx context.Context, who access.Principal, teamName string, req MemberRequest) (Member, error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return Member{}, err
	}
	role, err := cleanRole(req.Role)
	if err != nil {
		return Member{}, err
	}
	user, err := findUser(s.db.Read(ctx), req.Email)
	if err != nil {
		return Member{}, err
	}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		members := roster{tx, who, team}
		before, err := members.current(user)
		if err != nil {
			return err
		}
		if user.Unconfirmed && before.Role == "" {
			return fault.New(fault.Conflict, "The account of %s was made with a link that somebody passed on, so it may not be theirs. Invite them instead.", user.Email)
		}
		return members.assign(user, role)
	})
	return Member{Email: user.Email, Name: user.Name, Role: role, Disabled: user.Disabled, Unconfirmed: user.Unconfirmed}, err
}

// RemoveMember takes a user out of a team. Owners may remove anyone, and anyone may leave.
func (s *Service) RemoveMember(ctx context.Context, who access.Principal, teamName, email string) error {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return err
	}
	email, needed := foldEmail(email), access.Manage
	if email == me.Email {
		needed = access.Read
	}
	team, err := s.access.AuthorizeTeam(ctx, who, needed, teamName)
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		user, err := userAt(tx, email)
		if err != nil {
			return err
		}
		return roster{tx, who, team}.remove(user, email)
	})
}

package accounts

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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
	user, err := s.findUser(ctx, req.Email)
	if err != nil {
		return Member{}, err
	}
	err = s.changeMembers(ctx, team, func(tx *gorm.DB) error {
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).
			Create(&models.Membership{TeamID: team.ID, UserID: user.ID, Role: role}).Error
	})
	return Member{Email: user.Email, Name: user.Name, Role: role}, err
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
	return s.changeMembers(ctx, team, func(tx *gorm.DB) error {
		removed := tx.Delete(&models.Membership{}, "team_id = ? AND user_id = (SELECT id FROM users WHERE email = ?)", team.ID, email)
		if removed.Error == nil && removed.RowsAffected == 0 {
			return fault.New(fault.NotFound, "%.254q is not a member of team %q.", email, team.Name)
		}
		return removed.Error
	})
}

// changeMembers undoes a change that would leave team without an owner. It counts inside
// the transaction, so two owners who leave at the same moment cannot both succeed.
func (s *Service) changeMembers(ctx context.Context, team models.Team, change func(tx *gorm.DB) error) error {
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		if err := change(tx); err != nil {
			return err
		}
		var owners int64
		err := tx.Model(&models.Membership{}).Where("team_id = ? AND role = ?", team.ID, models.Owner).Count(&owners).Error
		if err == nil && owners == 0 {
			return fault.New(fault.Conflict, "Team %q would be left without an owner. Make someone else an owner first.", team.Name)
		}
		return err
	})
}

func (s *Service) findUser(ctx context.Context, text string) (user models.User, err error) {
	email, err := cleanEmail(text)
	if err != nil {
		return user, err
	}
	err = s.db.Read(ctx).Take(&user, "email = ?", email).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return user, about("email", fault.New(fault.NotFound,
			"No user has the address %s. Check it, or ask an administrator to create the user.", email))
	}
	return user, err
}

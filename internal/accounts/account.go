package accounts

import (
	"context"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Account is a user in full.
type Account struct {
	models.User
	HasPassword bool `json:"has_password"`
	// Teams are those that they are a member of, even if they are an administrator.
	Teams []Seat `json:"teams"`
	// Groups are those of their last single sign-on.
	Groups []string `json:"groups"`
}

// Seat is a user's place in a team.
type Seat struct {
	models.Team
	Role  models.Role `json:"role"`
	Group string      `json:"group,omitempty" gorm:"column:sso_group"`
	// LastOwner says that the team has no other owner who can sign in.
	LastOwner bool `json:"last_owner"`
}

// Account returns a user to an administrator, or to themselves.
func (s *Service) Account(ctx context.Context, who access.Principal, email string) (Account, error) {
	if err := s.authorizeSelfOrAdmin(ctx, who, email); err != nil {
		return Account{}, err
	}
	user, err := findUser(s.db.Read(ctx), email)
	if err != nil {
		return Account{}, err
	}
	account := Account{User: user, HasPassword: user.PasswordHash != "", Groups: []string{}}
	account.PasswordHash = ""
	if account.Teams, err = seatsOf(s.db.Read(ctx), user.ID); err != nil {
		return Account{}, err
	}
	err = s.db.Read(ctx).Model(&models.UserGroup{}).Where("user_id = ?", user.ID).Order("name").Pluck("name", &account.Groups).Error
	return account, err
}

func (s *Service) authorizeSelfOrAdmin(ctx context.Context, who access.Principal, email string) error {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil || me.Email == foldEmail(email) {
		return err
	}
	return s.access.AuthorizeAdmin(ctx, who)
}

func seatsOf(db *gorm.DB, userID int64) ([]Seat, error) {
	seats := []Seat{}
	err := db.Table("memberships").Select("teams.*, role, sso_group, "+isLastOwner+" AS last_owner").
		Joins("JOIN teams ON teams.id = team_id").Where("user_id = ?", userID).Order("lower(teams.name)").Scan(&seats).Error
	return seats, err
}

// AccountRequest changes what it names. A user may change their own Name; the rest is for administrators.
type AccountRequest struct {
	Name     *string `json:"name" form:"name"`
	Admin    *bool   `json:"admin" form:"admin"`
	Disabled *bool   `json:"disabled" form:"disabled"`
	// TakeOver makes the caller an owner of the teams that disabling the user would leave with none.
	TakeOver bool `json:"take_over" form:"take_over"`
	// UnlinkSSO forgets who the user is at the provider, so that their next single sign-on is matched by address.
	UnlinkSSO bool `json:"unlink_sso" form:"unlink_sso"`
}

// ChangeAccount makes all of req's changes, or none.
func (s *Service) ChangeAccount(ctx context.Context, who access.Principal, email string, req AccountRequest) (Account, error) {
	err := s.authorizeSelfOrAdmin(ctx, who, email)
	if err == nil && req != (AccountRequest{Name: req.Name}) {
		err = s.access.AuthorizeAdmin(ctx, who)
	}
	if err != nil {
		return Account{}, err
	}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		user, err := findUser(tx, email)
		if err != nil {
			return err
		}
		return (&accountEdit{tx, who, user}).apply(req)
	})
	if err != nil {
		return Account{}, err
	}
	return s.Account(ctx, who, email)
}

// accountEdit changes one user inside a transaction, and records each change.
type accountEdit struct {
	tx   *gorm.DB
	by   access.Principal
	user models.User
}

func (e *accountEdit) apply(req AccountRequest) (err error) {
	if req.Name != nil {
		err = e.rename(*req.Name)
	}
	if err == nil && req.Admin != nil {
		err = e.setAdmin(*req.Admin)
	}
	if err == nil && req.Disabled != nil && *req.Disabled {
		err = e.disable(req.TakeOver)
	}
	if err == nil && req.Disabled != nil && !*req.Disabled {
		err = e.enable()
	}
	if err == nil && req.UnlinkSSO && e.user.SSOSubject != "" {
		e.user.SSOIssuer, e.user.SSOSubject = "", ""
		err = e.save("user.unlink_sso", "")
	}
	return err
}

func (e *accountEdit) save(action, detail string) error {
	if err := e.tx.Save(&e.user).Error; err != nil {
		return err
	}
	return audit.Event{By: e.by, Action: action, Target: e.user.Email, Detail: detail}.Record(e.tx)
}

func (e *accountEdit) rename(text string) error {
	name, err := cleanLabel("name", text)
	before := e.user.Name
	if e.user.Name = nameOr(name, e.user.Email); err != nil || e.user.Name == before {
		return err
	}
	return e.save("user.rename", "from "+before+" to "+e.user.Name)
}

func (e *accountEdit) setAdmin(admin bool) error {
	if e.user.Admin == admin {
		return nil
	}
	if e.user.Admin = admin; admin {
		return e.save("user.promote", "to administrator")
	}
	if err := e.requireOtherAdmin(); err != nil {
		return err
	}
	// The links that they made as an administrator would give back what they have just lost.
	if err := e.tx.Delete(&models.PasswordReset{}, "created_by = ?", e.user.ID).Error; err != nil {
		return err
	}
	err := withdraw(e.tx, e.by, "its maker is no longer an administrator",
		"created_by = ? AND team_id NOT IN (SELECT team_id FROM memberships WHERE user_id = ? AND role = ?)", e.user.ID, e.user.ID, models.Owner)
	if err != nil {
		return err
	}
	return e.save("user.demote", "from administrator")
}

// requireOtherAdmin counts inside the transaction, so two administrators cannot remove each other at the same moment.
func (e *accountEdit) requireOtherAdmin() error {
	var others int64
	err := e.tx.Model(&models.User{}).Where("admin AND NOT disabled AND id <> ?", e.user.ID).Count(&others).Error
	if err == nil && others == 0 {
		return fault.New(fault.Conflict, "%s is the last administrator. Make someone else one first.", e.user.Email)
	}
	return err
}

// setPassword ends every session and reset link of the user.
func (e *accountEdit) setPassword(hash, action, detail string) error {
	if err := e.forget(&models.Session{}, &models.PasswordReset{}); err != nil {
		return err
	}
	e.user.PasswordHash = hash
	return e.save(action, detail)
}

// reclaim is setPassword for an account that someone else may have been in, so its API tokens go too.
// Whoever has it now has shown their right to its address.
func (e *accountEdit) reclaim(hash, action, detail string) error {
	if err := e.forget(&models.APIToken{}); err != nil {
		return err
	}
	e.user.Unconfirmed = false
	return e.setPassword(hash, action, detail)
}

// forget deletes the user's records of each kind.
func (e *accountEdit) forget(kinds ...any) error {
	for _, kind := range kinds {
		if err := e.tx.Delete(kind, "user_id = ?", e.user.ID).Error; err != nil {
			return err
		}
	}
	return nil
}

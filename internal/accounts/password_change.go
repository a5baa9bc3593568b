package accounts

import (
	"context"
	"crypto/rand"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// PasswordRequest changes the caller's password.
type PasswordRequest struct {
	Current  string `json:"current_password" form:"current_password"`
	Password string `json:"password" form:"password"`
}

// ChangePassword ends all of the caller's sessions, and returns a new one. Wrong guesses count against address.
func (s *Service) ChangePassword(ctx context.Context, who access.Principal, address string, req PasswordRequest) (session Session, err error) {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return Session{}, err
	}
	user, err := s.verify(ctx, address, me.Email, req.Current)
	switch {
	case fault.Is(err, fault.SignedOut) && user.PasswordHash == "":
		return Session{}, fault.New(fault.Conflict, "You sign in with single sign-on, and have no password here. Change it at your provider.")
	case fault.Is(err, fault.SignedOut):
		s.recordFailedSignIn(ctx, me.Email, "A wrong password was given for a change of password.")
		return Session{}, fault.InField("current_password", "That is not your current password.")
	case err != nil:
		return Session{}, err
	}
	hash, err := s.passwords.hash(ctx, req.Password)
	if err != nil {
		return Session{}, err
	}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		edit := accountEdit{tx: tx, by: who}
		if edit.user, err = stillValid(tx, user); err != nil {
			return err
		}
		if err := edit.setPassword(hash, "password.change", ""); err != nil {
			return err
		}
		session, err = s.signIn(tx, edit.user, "after changing the password", sessionLifetime)
		return err
	})
	return session, err
}

// Recover is the way back in for whoever can write to the records, so it asks for no caller. It enables a user,
// makes them an administrator if admin is set, and returns their new password.
func (s *Service) Recover(ctx context.Context, email string, admin bool) (password string, err error) {
	password = strings.ToLower(rand.Text())
	hash, err := s.passwords.hash(ctx, password)
	if err != nil {
		return "", err
	}
	return password, s.db.Change(ctx, func(tx *gorm.DB) error {
		edit := accountEdit{tx: tx}
		if edit.user, err = userAt(tx, foldEmail(email)); err != nil {
			return err
		}
		if edit.user.ID == 0 {
			return nobodyToRecover(tx, email)
		}
		if err := edit.apply(AccountRequest{Disabled: new(false), Admin: new(admin || edit.user.Admin)}); err != nil {
			return err
		}
		return edit.reclaim(hash, "password.reset", "from the command line, on the data folder")
	})
}

func nobodyToRecover(tx *gorm.DB, email string) error {
	var admins []string
	if err := tx.Model(&models.User{}).Where("admin").Order("email").Pluck("email", &admins).Error; err != nil {
		return err
	}
	if len(admins) == 0 {
		return fault.New(fault.NotFound, "This Logbay has no users yet. Start logbay serve, and open the setup link that it prints.")
	}
	return fault.New(fault.NotFound, "No user has the address %.254q. The administrators are %s.", email, strings.Join(admins, ", "))
}

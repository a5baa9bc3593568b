package accounts

import (
	"cmp"
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// LoginRequest signs a user in.
type LoginRequest struct {
	Email    string `json:"email" form:"email"`
	Password string `json:"password" form:"password"`
}

// Login starts a session. Wrong passwords are counted against address, the client's IP address
// without a port. An unknown e-mail address gets the same answer as a wrong password.
func (s *Service) Login(ctx context.Context, address string, req LoginRequest) (session Session, err error) {
	user, err := s.verify(ctx, address, foldEmail(req.Email), req.Password)
	if err == nil {
		err = s.db.Write(ctx, func(tx *gorm.DB) error {
			if _, err := stillValid(tx, user); err != nil {
				return err
			}
			session, err = s.signIn(tx, user, "with a password", sessionLifetime)
			return err
		})
	}
	if fault.Is(err, fault.SignedOut) {
		// Only a user's address is recorded: anything else may be a password in the wrong box.
		s.recordFailedSignIn(ctx, cmp.Or(user.Email, "an unknown address"), fault.From(err).Message)
		if s.provider != nil {
			err = fault.New(fault.SignedOut, "%s With single sign-on there is no password: in a terminal, use an API token.", fault.From(err).Message)
		}
	}
	return session, err
}

// stillValid reads checked again. It fails if they are disabled, or their password was changed while the old one was being checked.
func stillValid(tx *gorm.DB, checked models.User) (user models.User, err error) {
	switch err = tx.Take(&user, checked.ID).Error; {
	case err != nil:
	case user.PasswordHash != checked.PasswordHash:
		err = wrongPassword()
	case user.Disabled:
		err = accountDisabled()
	}
	return user, err
}

func wrongPassword() error {
	return fault.New(fault.SignedOut, "The e-mail address or the password is wrong.")
}

func accountDisabled() error {
	return fault.New(fault.SignedOut, "This account is disabled. An administrator can enable it.")
}

// recordFailedSignIn outlives the request, or hanging up early would leave no trace.
func (s *Service) recordFailedSignIn(ctx context.Context, target, reason string) {
	event := audit.Event{Action: "user.sign_in_failed", Target: target, Detail: reason}
	if err := s.db.Write(context.WithoutCancel(ctx), event.Record); err != nil {
		s.log.Error("a failed sign-in could not be recorded", "err", err)
	}
}

func (s *Service) verify(ctx context.Context, address, email, password string) (user models.User, err error) {
	try := newAttempt(email, address)
	if err := s.throttle.check(try, s.now()); err != nil {
		return user, err
	}
	if user, err = userAt(s.db.Read(ctx), email); err != nil {
		return user, fmt.Errorf("find the user: %w", err)
	}
	return user, s.passwords.inTurn(ctx, func() error {
		// Guesses that were sent together have all passed the first check.
		if err := s.throttle.check(try, s.now()); err != nil {
			return err
		}
		ok, err := passwordMatches(password, user.PasswordHash)
		if err != nil {
			return fmt.Errorf("check the password: %w", err)
		}
		if !ok {
			s.throttle.failed(try, s.now())
			return wrongPassword()
		}
		s.throttle.succeeded(try)
		return nil
	})
}

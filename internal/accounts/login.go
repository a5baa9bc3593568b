package accounts

import (
	"context"
	"fmt"
	"unicode/utf8"

	"gorm.io/gorm"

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
	if err != nil {
		return Session{}, err
	}
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		session, err = s.startSession(tx, user)
		return err
	})
	return session, err
}

func (s *Service) verify(ctx context.Context, address, email, password string) (user models.User, err error) {
	wrong := fault.New(fault.SignedOut, "The e-mail address or the password is wrong.")
	if utf8.RuneCountInString(password) > maxPasswordLength {
		return user, wrong
	}
	try := newAttempt(email, address)
	if err := s.throttle.check(try, s.now()); err != nil {
		return user, err
	}
	if err := s.db.Read(ctx).Limit(1).Find(&user, "email = ?", email).Error; err != nil {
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
			return wrong
		}
		s.throttle.succeeded(try)
		return nil
	})
}

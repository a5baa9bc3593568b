package accounts

import (
	"context"
	"crypto/sha256"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// ResetPath is the page that a link to reset a password opens.
	ResetPath = "/reset-password"

	mailedResetLifetime, passedResetLifetime = time.Hour, day
)

// ResetLink lets its holder choose a user's password, once.
type ResetLink struct {
	// Link is a path on this server.
	Link      string    `json:"link"`
	ExpiresAt time.Time `json:"expires_at"`
}

// ResetRequest spends a ResetLink.
type ResetRequest struct {
	Token    string `json:"token" form:"token"`
	Password string `json:"password" form:"password"`
}

// CreateResetLink is for administrators, who pass the link on. The old password works until it is used.
func (s *Service) CreateResetLink(ctx context.Context, who access.Principal, email string) (ResetLink, error) {
	if err := s.access.AuthorizeAdmin(ctx, who); err != nil {
		return ResetLink{}, err
	}
	user, err := findUser(s.db.Read(ctx), email)
	if err != nil {
		return ResetLink{}, err
	}
	if user.Disabled {
		return ResetLink{}, fault.New(fault.Conflict, "%s is disabled. Enable them first.", user.Email)
	}
	return s.newResetLink(ctx, who, user)
}

// newResetLink takes nobody for by to mean a link for the user's mailbox. An administrator's replaces the
// ones before it; a mailed one does not, because any stranger can ask for it.
func (s *Service) newResetLink(ctx context.Context, by access.Principal, user models.User) (ResetLink, error) {
	path, hash := newLink(ResetPath)
	reset := models.PasswordReset{SecretHash: hash, UserID: user.ID, CreatedBy: user.ID, ExpiresAt: s.moment().Add(mailedResetLifetime)}
	detail, replaced := "asked for by e-mail", int64(0)
	if by.UserID() != 0 {
		reset.CreatedBy, reset.ExpiresAt, detail, replaced = by.UserID(), s.moment().Add(passedResetLifetime), "to pass on", user.ID
	}
	return ResetLink{Link: path, ExpiresAt: reset.ExpiresAt}, s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Delete(&models.PasswordReset{}, "expires_at <= ? OR user_id = ?", s.moment(), replaced).Error; err != nil {
			return err
		}
		if err := tx.Create(&reset).Error; err != nil {
			return err
		}
		return audit.Event{By: by, Action: "password.reset_link", Target: user.Email, Detail: detail}.Record(tx)
	})
}

// resetThrottle keeps the form for a forgotten password from flooding a mailbox.
type resetThrottle struct{ byMailbox, byAddress allowances }

func newResetThrottle() resetThrottle {
	return resetThrottle{byMailbox: newAllowances(3, 20*time.Minute), byAddress: newAllowances(30, time.Minute)}
}

// ForgotPassword mails a ResetLink. It answers before it looks for the user, so that neither
// the answer nor its timing tells who has an account. Address is the client's.
func (s *Service) ForgotPassword(ctx context.Context, address, text string) error {
	if s.mail == nil {
		return fault.New(fault.Conflict, "This Logbay sends no mail. Ask an administrator for a link to reset your password.")
	}
	email, err := cleanEmail(text)
	if err != nil {
		return err
	}
	now, mailbox, client := s.now(), sha256.Sum256([]byte(email)), newAttempt(email, address).address
	if wait := max(s.resetMails.byMailbox.wait(mailbox, now), s.resetMails.byAddress.wait(client, now)); wait > 0 {
		err := fault.New(fault.Limited, "Several links have been asked for already. Look in your spam folder, or try again in %s.", wait)
		err.RetryAfter = wait
		return err
	}
	s.resetMails.byMailbox.spend(mailbox, now)
	s.resetMails.byAddress.spend(client, now)
	s.mailing.Go(func() {
		if err := s.mailResetLink(context.WithoutCancel(ctx), email); err != nil {
			s.log.Error("a link to reset a password could not be mailed", "err", err)
		}
	})
	return nil
}

func (s *Service) mailResetLink(ctx context.Context, email string) error {
	user, err := userAt(s.db.Read(ctx), email)
	if err != nil || user.ID == 0 || user.Disabled {
		return err
	}
	// A password would be a way around the provider.
	if s.provider != nil && user.PasswordHash == "" {
		return s.mail.Send(ctx, s.noPasswordLetter(user))
	}
	link, err := s.newResetLink(ctx, access.Principal{}, user)
	if err != nil {
		return err
	}
	return s.mail.Send(ctx, s.resetLetter(user, link))
}

// CheckReset returns the address of the user whose password token would reset. It spends nothing: mail scanners open links too.
func (s *Service) CheckReset(ctx context.Context, token string) (string, error) {
	user, err := s.resetUser(s.db.Read(ctx), token)
	return user.Email, err
}

func (s *Service) resetUser(db *gorm.DB, token string) (user models.User, err error) {
	err = db.Take(&user, "NOT disabled AND id = (SELECT user_id FROM password_resets WHERE secret_hash = ? AND expires_at > ?)",
		hashOfLink(token), s.moment()).Error
	return user, ifMissing(err, fault.New(fault.NotFound, "This link has expired, or has been used. Ask for a new one."))
}

// ResetPassword sets the password, ends the user's sessions and API tokens, and signs them in.
func (s *Service) ResetPassword(ctx context.Context, req ResetRequest) (session Session, err error) {
	if _, err := s.CheckReset(ctx, req.Token); err != nil {
		return Session{}, err
	}
	hash, err := s.passwords.hash(ctx, req.Password)
	if err != nil {
		return Session{}, err
	}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		user, err := s.resetUser(tx, req.Token)
		if err != nil {
			return err
		}
		if err := (&accountEdit{tx, access.User(user.ID), user}).reclaim(hash, "password.reset", "with a link"); err != nil {
			return err
		}
		session, err = s.signIn(tx, user, "after resetting the password", sessionLifetime)
		return err
	})
	return session, err
}

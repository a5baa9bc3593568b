package accounts

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const sessionLifetime = 30 * day

// Session is a sign-in. Its Token is a JWT, for a cookie or an Authorization header.
type Session struct {
	Token     string           `json:"token"`
	ExpiresAt time.Time        `json:"expires_at"`
	Principal access.Principal `json:"-"`
}

// Authenticate says whose bearer token this is: a session's JWT, an API token, or an ingest token of the form id:secret.
// An empty one is nobody's, which is no error here: whatever nobody then tries is refused.
func (s *Service) Authenticate(ctx context.Context, bearer string) (access.Principal, error) {
	bearer = strings.TrimSpace(bearer)
	if bearer == "" {
		return access.Principal{}, nil
	}
	if id, secret, ok := strings.Cut(bearer, ":"); ok {
		return s.authenticateToken(ctx, id, secret)
	}
	if strings.HasPrefix(bearer, apiTokenPrefix) {
		token, err := s.useAPIToken(ctx, bearer)
		if err != nil {
			return access.Principal{}, err
		}
		return access.APIToken(token.UserID), nil
	}
	session, err := s.findSession(ctx, bearer)
	return access.User(session.UserID), err
}

// Logout ends the session of a JWT, for every copy of it, or revokes an API token. One that is already over is no error.
func (s *Service) Logout(ctx context.Context, bearer string) error {
	if bearer = strings.TrimSpace(bearer); strings.HasPrefix(bearer, apiTokenPrefix) {
		token, err := s.useAPIToken(ctx, bearer)
		if err != nil {
			return ignore(fault.SignedOut, err)
		}
		return s.RevokeAPIToken(ctx, access.APIToken(token.UserID), token.ID)
	}
	session, err := s.findSession(ctx, bearer)
	if err != nil {
		return ignore(fault.SignedOut, err)
	}
	return s.signOut(ctx, access.User(session.UserID), "", &session)
}

// LogoutEverywhere ends all of the caller's sessions. Their API tokens go on working.
func (s *Service) LogoutEverywhere(ctx context.Context, who access.Principal) error {
	return s.signOut(ctx, who, "everywhere", &models.Session{})
}

// signOut ends one of who's sessions or, if that has no id, all.
func (s *Service) signOut(ctx context.Context, who access.Principal, detail string, session *models.Session) error {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		if err := tx.Delete(session, "user_id = ?", me.ID).Error; err != nil {
			return err
		}
		return audit.Event{By: who, Action: "user.sign_out", Target: me.Email, Detail: detail}.Record(tx)
	})
}

// deriveKey keeps the key for one purpose apart from any other that is made from the same secret.
func deriveKey(secret []byte, purpose string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// signIn starts a session, and records how the user proved who they are.
func (s *Service) signIn(tx *gorm.DB, user models.User, how string, lifetime time.Duration) (Session, error) {
	now := s.moment()
	record := models.Session{ID: rand.Text(), UserID: user.ID, ExpiresAt: now.Add(lifetime)}
	if err := tx.Model(&user).Update("last_sign_in_at", now).Error; err != nil {
		return Session{}, err
	}
	if err := (audit.Event{By: access.User(user.ID), Action: "user.sign_in", Target: user.Email, Detail: how}).Record(tx); err != nil {
		return Session{}, err
	}
	if err := tx.Delete(&models.Session{}, "expires_at < ?", now).Error; err != nil {
		return Session{}, fmt.Errorf("forget expired sessions: %w", err)
	}
	if err := tx.Create(&record).Error; err != nil {
		return Session{}, fmt.Errorf("record the session: %w", err)
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		ID: record.ID, Subject: user.Email, IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(record.ExpiresAt),
	}).SignedString(s.signingKey)
	if err != nil {
		return Session{}, fmt.Errorf("sign the session: %w", err)
	}
	return Session{Token: token, ExpiresAt: record.ExpiresAt, Principal: access.User(user.ID)}, nil
}

func (s *Service) findSession(ctx context.Context, token string) (models.Session, error) {
	var claims jwt.RegisteredClaims
	switch err := s.readJWT(token, s.signingKey, &claims); {
	case errors.Is(err, jwt.ErrTokenExpired):
		return models.Session{}, fault.New(fault.SignedOut, "This session has expired. Sign in again.")
	case err != nil:
		return models.Session{}, fault.Wrap(err, fault.SignedOut,
			"This token is not valid here. Sign in again or, for an ingest token, send all of it: id:secret.")
	}
	return s.sessions.Get(ctx, claims.ID)
}

func (s *Service) readJWT(token string, key []byte, claims jwt.Claims) error {
	_, err := jwt.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(s.now))
	return err
}

func (s *Service) loadSession(ctx context.Context, id string) (session models.Session, err error) {
	err = s.db.Read(ctx).Take(&session, "id = ?", id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return session, fault.New(fault.SignedOut, "This session was signed out. Sign in again.")
	}
	return session, err
}

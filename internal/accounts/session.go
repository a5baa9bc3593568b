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
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const sessionLifetime = 30 * 24 * time.Hour

// Session is a sign-in. Its Token is a JWT, for a cookie or an Authorization header.
type Session struct {
	Token     string           `json:"token"`
	ExpiresAt time.Time        `json:"expires_at"`
	Principal access.Principal `json:"-"`
}

// Authenticate says whose bearer token this is: a session's JWT, or an ingest token of the form id:secret.
// An empty one is nobody's, which is no error here: whatever nobody then tries is refused.
func (s *Service) Authenticate(ctx context.Context, bearer string) (access.Principal, error) {
	bearer = strings.TrimSpace(bearer)
	if bearer == "" {
		return access.Principal{}, nil
	}
	if id, secret, ok := strings.Cut(bearer, ":"); ok {
		return s.authenticateToken(ctx, id, secret)
	}
	session, err := s.findSession(ctx, bearer)
	return access.User(session.UserID), err
}

// Logout ends the session of a JWT, for every copy of it. A session that is already over is no error.
func (s *Service) Logout(ctx context.Context, bearer string) error {
	session, err := s.findSession(ctx, strings.TrimSpace(bearer))
	if fault.Is(err, fault.SignedOut) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error { return tx.Delete(&session).Error })
}

// deriveSigningKey keeps this key apart from any other that is made from the same secret.
func deriveSigningKey(secret []byte) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("logbay session signing"))
	return mac.Sum(nil)
}

func (s *Service) startSession(tx *gorm.DB, user models.User) (Session, error) {
	now := s.now().UTC().Truncate(time.Second)
	record := models.Session{ID: rand.Text(), UserID: user.ID, ExpiresAt: now.Add(sessionLifetime)}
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
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return s.signingKey, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(s.now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return models.Session{}, fault.New(fault.SignedOut, "This session has expired. Sign in again.")
	case err != nil:
		return models.Session{}, fault.Wrap(err, fault.SignedOut,
			"This token is not valid here. Sign in again or, for an ingest token, send all of it: id:secret.")
	}
	return s.sessions.Get(ctx, claims.ID)
}

func (s *Service) loadSession(ctx context.Context, id string) (session models.Session, err error) {
	err = s.db.Read(ctx).Take(&session, "id = ?", id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return session, fault.New(fault.SignedOut, "This session was signed out. Sign in again.")
	}
	return session, err
}

package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// apiTokenPrefix tells these from other tokens, for Logbay and for scanners of leaked secrets.
	apiTokenPrefix = "logbay_"

	usualAPITokenLifetime, maxAPITokenLifetime = 90 * day, 366 * day
	maxAPITokens                               = 100
	// lastUseGrain spares all but one request in so long a write.
	lastUseGrain = time.Hour
)

// APITokenRequest creates a personal API token.
type APITokenRequest struct {
	Name      string `json:"name" form:"name"`
	ExpiresIn string `json:"expires_in" form:"expires_in"`
}

// NewAPIToken is an API token at the one moment when its secret is known.
type NewAPIToken struct {
	models.APIToken
	Token string `json:"token"`
}

// ListedAPIToken is an API token without its secret.
type ListedAPIToken struct {
	models.APIToken
	Expired bool `json:"expired"`
}

// CreateAPIToken makes a token with whatever rights the caller has at each use of it.
func (s *Service) CreateAPIToken(ctx context.Context, who access.Principal, req APITokenRequest) (NewAPIToken, error) {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return NewAPIToken{}, err
	}
	if who.ByAPIToken() {
		return NewAPIToken{}, fault.New(fault.Forbidden, "An API token cannot make another, or it would never expire. Sign in to make one.")
	}
	name, nameErr := cleanLabel("name", req.Name)
	expiry, expiryErr := s.expiry(req.ExpiresIn, usualAPITokenLifetime, maxAPITokenLifetime)
	if err := cmp.Or(nameErr, expiryErr); err != nil {
		return NewAPIToken{}, err
	}
	if name == "" {
		return NewAPIToken{}, fault.InField("name", "Give the token a name that says what will use it, such as laptop.")
	}
	token := models.APIToken{ID: newID(), UserID: me.ID, Name: name, CreatedAt: s.moment(), ExpiresAt: expiry}
	secret := apiTokenPrefix + token.ID + "_" + rand.Text()
	token.SecretHash = hashSecret(secret)
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		var held int64
		if err := tx.Model(&models.APIToken{}).Where("user_id = ?", me.ID).Count(&held).Error; err != nil {
			return err
		}
		if held >= maxAPITokens {
			return fault.New(fault.Conflict, "You have %d API tokens, which is the limit. Revoke one first.", maxAPITokens)
		}
		if err := tx.Create(&token).Error; err != nil {
			return err
		}
		detail := name + " (" + token.ID + "), until " + expiry.Format(time.RFC3339)
		return audit.Event{By: who, Action: "api_token.create", Target: me.Email, Detail: detail}.Record(tx)
	})
	if err != nil {
		return NewAPIToken{}, err
	}
	token.SecretHash = ""
	return NewAPIToken{APIToken: token, Token: secret}, nil
}

// APITokens lists the caller's, oldest first.
func (s *Service) APITokens(ctx context.Context, who access.Principal) (tokens []ListedAPIToken, err error) {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Table("api_tokens").Select("id, name, created_at, expires_at, last_used_at, expires_at <= ? AS expired", s.moment()).
		Where("user_id = ?", me.ID).Order("created_at, name").Scan(&tokens).Error
	return tokens, err
}

// RevokeAPIToken deletes one of the caller's tokens.
func (s *Service) RevokeAPIToken(ctx context.Context, who access.Principal, id string) error {
	me, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		var token models.APIToken
		if err := tx.Take(&token, "id = ? AND user_id = ?", id, me.ID).Error; err != nil {
			return ifMissing(err, fault.New(fault.NotFound, "You have no API token with that id. It may already be revoked."))
		}
		if err := tx.Delete(&token).Error; err != nil {
			return err
		}
		return audit.Event{By: who, Action: "api_token.revoke", Target: me.Email, Detail: token.Name + " (" + token.ID + ")"}.Record(tx)
	})
}

// usedAPIToken is a cached token, and the last use that has been stored, in Unix seconds.
type usedAPIToken struct {
	models.APIToken
	noted atomic.Int64
}

func (s *Service) useAPIToken(ctx context.Context, secret string) (models.APIToken, error) {
	token, err := s.apiTokens.Get(ctx, hashSecret(secret))
	if err != nil {
		return models.APIToken{}, err
	}
	now := s.moment()
	if !now.Before(token.ExpiresAt) {
		return models.APIToken{}, fault.New(fault.SignedOut, "This API token has expired. Make a new one on your account page.")
	}
	if noted := token.noted.Load(); now.Sub(time.Unix(noted, 0)) >= lastUseGrain && token.noted.CompareAndSwap(noted, now.Unix()) {
		err := s.db.Write(ctx, func(tx *gorm.DB) error {
			return tx.Model(&models.APIToken{ID: token.ID}).Update("last_used_at", now).Error
		})
		if err != nil { // a full disk must not stop searches
			s.log.Warn("the use of an API token could not be recorded", "err", err)
		}
	}
	return token.APIToken, nil
}

func (s *Service) loadAPIToken(ctx context.Context, hash string) (*usedAPIToken, error) {
	token := &usedAPIToken{}
	err := s.db.Read(ctx).Take(&token.APIToken, "secret_hash = ?", hash).Error
	if token.LastUsedAt != nil {
		token.noted.Store(token.LastUsedAt.Unix())
	}
	return token, ifMissing(err, fault.New(fault.SignedOut, "This API token is wrong or was revoked. Make a new one on your account page."))
}

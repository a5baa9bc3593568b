package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const tokenIDLength = 12

// TokenRequest creates an ingest token. With a Domain, every line sent with the token gets that domain.
type TokenRequest struct {
	Name   string `json:"name" form:"name"`
	Domain string `json:"domain" form:"domain"`
}

// NewToken is an ingest token at the one moment when its secret is known.
type NewToken struct {
	models.IngestToken
	// Token has the form id:secret.
	Token string `json:"token"`
}

// CreateToken makes a token that can only write to table. It is for owners.
func (s *Service) CreateToken(ctx context.Context, who access.Principal, table string, req TokenRequest) (NewToken, error) {
	grant, err := s.access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return NewToken{}, err
	}
	name, nameErr := cleanLabel("name", req.Name)
	domain, domainErr := cleanLabel("domain", req.Domain)
	if err := cmp.Or(nameErr, domainErr); err != nil {
		return NewToken{}, err
	}
	if name == "" {
		return NewToken{}, fault.InField("name", "Give the token a name that says what will use it, such as fluent-bit.")
	}

	secret := rand.Text()
	token := models.IngestToken{
		ID: strings.ToLower(rand.Text()[:tokenIDLength]), TableID: grant.TableID(), Name: name, Domain: domain,
		SecretHash: hashSecret(secret), CreatedBy: who.UserID(), CreatedAt: s.now().UTC(),
	}
	err = s.db.Change(ctx, func(tx *gorm.DB) error { return tx.Create(&token).Error })
	if errors.Is(err, gorm.ErrForeignKeyViolated) {
		return NewToken{}, fault.New(fault.NotFound, "Table %q has just been deleted.", table)
	}
	if err != nil {
		return NewToken{}, err
	}
	token.SecretHash = ""
	return NewToken{IngestToken: token, Token: token.ID + ":" + secret}, nil
}

// Tokens lists a table's tokens, oldest first and without their secrets. It is for owners.
func (s *Service) Tokens(ctx context.Context, who access.Principal, table string) (tokens []models.IngestToken, err error) {
	grant, err := s.access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Omit("secret_hash").Order("created_at, name").Find(&tokens, "table_id = ?", grant.TableID()).Error
	return tokens, err
}

// RevokeToken deletes a token, so that its next request is refused. It is for owners.
func (s *Service) RevokeToken(ctx context.Context, who access.Principal, table, id string) error {
	grant, err := s.access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		revoked := tx.Delete(&models.IngestToken{}, "id = ? AND table_id = ?", id, grant.TableID())
		if revoked.Error == nil && revoked.RowsAffected == 0 {
			return fault.New(fault.NotFound, "Table %q has no token with that id. It may already be revoked.", table)
		}
		return revoked.Error
	})
}

func (s *Service) authenticateToken(ctx context.Context, id, secret string) (access.Principal, error) {
	token, err := s.tokens.Get(ctx, id)
	if err != nil && !errors.Is(err, gorm.ErrRecordNotFound) {
		return access.Principal{}, err
	}
	if subtle.ConstantTimeCompare([]byte(hashSecret(secret)), []byte(token.SecretHash)) != 1 {
		return access.Principal{}, fault.New(fault.SignedOut,
			"This ingest token is wrong or was revoked. An owner of the table can create a new one.")
	}
	return access.IngestToken(token.ID), nil
}

func (s *Service) loadToken(ctx context.Context, id string) (token models.IngestToken, err error) {
	err = s.db.Read(ctx).Take(&token, "id = ?", id).Error
	return token, err
}

// hashSecret can be a fast hash: the secret is 128 random bits, so there is nothing to guess from.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

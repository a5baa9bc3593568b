package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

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
		ID: newID(), TableID: grant.TableID(), Name: name, Domain: domain,
		SecretHash: hashSecret(secret), CreatedBy: who.UserID(), CreatedAt: s.now().UTC(),
	}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		if err := tx.Create(&token).Error; err != nil {
			return err
		}
		return tokenEvent(who, grant, "token.create", token).Record(tx)
	})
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
	return s.listTokens(ctx, "tables.id = ?", grant.TableID())
}

// LeftoverTokens lists the tokens of a team's tables whose creators have left it or are disabled. They go on working,
// because services depend on them, but their creators may still know the secrets. It is for owners.
func (s *Service) LeftoverTokens(ctx context.Context, who access.Principal, teamName string) ([]models.IngestToken, error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return nil, err
	}
	return s.listTokens(ctx, "tables.team_id = ? AND tables.dropped_at IS NULL AND "+creatorIsGone, team.ID)
}

const creatorIsGone = `(users.disabled OR NOT users.admin AND NOT EXISTS
	(SELECT 1 FROM memberships WHERE memberships.team_id = tables.team_id AND memberships.user_id = users.id))`

func (s *Service) listTokens(ctx context.Context, condition string, id int64) (tokens []models.IngestToken, err error) {
	err = s.db.Read(ctx).Table("ingest_tokens AS t").
		Select("t.id, t.name, t.domain, t.created_at, tables.name AS table_name, users.email AS creator, "+creatorIsGone+" AS leftover").
		Joins("JOIN tables ON tables.id = t.table_id JOIN users ON users.id = t.created_by").
		Where(condition, id).Order("t.created_at, t.name").Scan(&tokens).Error
	return tokens, err
}

// RevokeToken deletes a token, so that its next request is refused. It is for owners.
func (s *Service) RevokeToken(ctx context.Context, who access.Principal, table, id string) error {
	return s.changeToken(ctx, who, table, id, "token.revoke", func(token *gorm.DB) error { return token.Delete(&models.IngestToken{}).Error })
}

// AdoptToken keeps a token in use, and makes the caller answer for it in place of its creator. It is for owners.
func (s *Service) AdoptToken(ctx context.Context, who access.Principal, table, id string) error {
	return s.changeToken(ctx, who, table, id, "token.adopt", func(token *gorm.DB) error { return token.Update("created_by", who.UserID()).Error })
}

func (s *Service) changeToken(ctx context.Context, who access.Principal, table, id, action string, change func(token *gorm.DB) error) error {
	grant, err := s.access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		var token models.IngestToken
		if err := tx.Take(&token, "id = ? AND table_id = ?", id, grant.TableID()).Error; err != nil {
			return ifMissing(err, fault.New(fault.NotFound, "Table %q has no token with that id. It may already be revoked.", table))
		}
		if err := change(tx.Model(&models.IngestToken{}).Where("id = ?", id)); err != nil {
			return err
		}
		return tokenEvent(who, grant, action, token).Record(tx)
	})
}

func tokenEvent(who access.Principal, grant access.Grant, action string, token models.IngestToken) audit.Event {
	return audit.Event{By: who, TeamID: grant.TeamID(), Action: action, Target: grant.TableName(), Detail: token.Name + " (" + token.ID + ")"}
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

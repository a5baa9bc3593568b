package accounts

import (
	"cmp"
	"context"
	"crypto/subtle"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// DefaultTeam names the first team, unless the administrator chooses otherwise.
const DefaultTeam = "main"

// SetupRequest makes the first administrator and their team.
type SetupRequest struct {
	Token    string `json:"token" form:"token"`
	Email    string `json:"email" form:"email"`
	Name     string `json:"name" form:"name"`
	Password string `json:"password" form:"password"`
	Team     string `json:"team" form:"team"`
}

// SetupResult is the administrator's session, and the name of the team that was made.
type SetupResult struct {
	Session
	Team string `json:"team"`
}

// SetupToken returns the secret part of the setup link, or "" once a user exists. Each start has its own.
func (s *Service) SetupToken(ctx context.Context) (string, error) {
	err := requireNoUsers(s.db.Read(ctx))
	if err != nil {
		return "", ignore(fault.Conflict, err)
	}
	return s.setupToken, nil
}

// CheckSetup says whether Setup would accept token: Conflict once a user exists, Forbidden if it is wrong.
func (s *Service) CheckSetup(ctx context.Context, token string) error {
	if err := requireNoUsers(s.db.Read(ctx)); err != nil {
		return err
	}
	if subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(s.setupToken)) != 1 {
		return fault.New(fault.Forbidden, "This setup link is not valid. Open the one that logbay serve printed at its latest start.")
	}
	return nil
}

// Setup makes the administrator and a team, and signs them in. It works once.
func (s *Service) Setup(ctx context.Context, req SetupRequest) (SetupResult, error) {
	if err := s.CheckSetup(ctx, req.Token); err != nil {
		return SetupResult{}, err
	}
	teamName, err := cleanTeamName("team", cmp.Or(strings.TrimSpace(req.Team), DefaultTeam))
	if err != nil {
		return SetupResult{}, err
	}
	admin, err := s.newUser(ctx, UserRequest{Email: req.Email, Name: req.Name, Password: req.Password, Admin: true})
	if err != nil {
		return SetupResult{}, err
	}
	result := SetupResult{Team: teamName}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		if err := insertFirstUser(tx, &admin); err != nil {
			return err
		}
		if err := s.insertTeam(tx, teamName, admin); err != nil {
			return err
		}
		result.Session, err = s.signIn(tx, admin, "with the setup link", sessionLifetime)
		return err
	})
	return result, err
}

// EnsureAdmin makes the first administrator. Once any user exists it does nothing,
// so settings that stay in the environment never reset a password.
func (s *Service) EnsureAdmin(ctx context.Context, email, password string) error {
	if err := requireNoUsers(s.db.Read(ctx)); err != nil {
		return ignore(fault.Conflict, err)
	}
	admin, err := s.newUser(ctx, UserRequest{Email: email, Password: password, Admin: true})
	if err != nil {
		return err
	}
	return ignore(fault.Conflict, s.db.Change(ctx, func(tx *gorm.DB) error { return insertFirstUser(tx, &admin) }))
}

// insertFirstUser checks inside the transaction, so only one of several racing callers wins.
func insertFirstUser(tx *gorm.DB, user *models.User) error {
	if err := requireNoUsers(tx); err != nil {
		return err
	}
	return insertUser(tx, access.Principal{}, user, "the first administrator")
}

func requireNoUsers(db *gorm.DB) error {
	var users int64
	if err := db.Model(&models.User{}).Count(&users).Error; err != nil {
		return fmt.Errorf("count the users: %w", err)
	}
	if users > 0 {
		return fault.New(fault.Conflict, "Logbay is already set up, so the setup link no longer works. Sign in instead.")
	}
	return nil
}

package accounts

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// UserRequest creates a user. Name defaults to the start of the e-mail address.
type UserRequest struct {
	Email    string `json:"email" form:"email"`
	Name     string `json:"name" form:"name"`
	Password string `json:"password" form:"password"`
	Admin    bool   `json:"admin" form:"admin"`
}

// Profile is a user with their teams.
type Profile struct {
	models.User
	Teams []access.TeamRole `json:"teams"`
}

// Me describes the caller. It comes from the cache of rights, so every page can afford it.
func (s *Service) Me(ctx context.Context, who access.Principal) (Profile, error) {
	user, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return Profile{}, err
	}
	teams, err := s.access.Teams(ctx, who)
	return Profile{User: user, Teams: teams}, err
}

// CreateUser is for administrators. The new user belongs to no team.
func (s *Service) CreateUser(ctx context.Context, who access.Principal, req UserRequest) (models.User, error) {
	if err := s.access.AuthorizeAdmin(ctx, who); err != nil {
		return models.User{}, err
	}
	user, err := s.newUser(ctx, req)
	if err != nil {
		return models.User{}, err
	}
	// No cache can hold a user who did not exist, so this needs no Change.
	err = s.db.Write(ctx, func(tx *gorm.DB) error { return insertUser(tx, &user) })
	user.PasswordHash = ""
	return user, err
}

// Users lists everyone by e-mail address, for administrators.
func (s *Service) Users(ctx context.Context, who access.Principal) (users []models.User, err error) {
	if err := s.access.AuthorizeAdmin(ctx, who); err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Omit("password_hash").Order("email").Find(&users).Error
	return users, err
}

// newUser checks req and hashes its password, which is too slow to do inside a transaction.
func (s *Service) newUser(ctx context.Context, req UserRequest) (models.User, error) {
	email, emailErr := cleanEmail(req.Email)
	name, nameErr := cleanLabel("name", req.Name)
	if err := cmp.Or(emailErr, nameErr, checkPassword(req.Password)); err != nil {
		return models.User{}, err
	}
	mailbox, _, _ := strings.Cut(email, "@")
	user := models.User{Email: email, Name: cmp.Or(name, mailbox), Admin: req.Admin, CreatedAt: s.now().UTC()}
	err := s.passwords.inTurn(ctx, func() (err error) {
		user.PasswordHash, err = hashPassword(req.Password)
		return err
	})
	return user, err
}

func insertUser(tx *gorm.DB, user *models.User) error {
	err := tx.Create(user).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return about("email", fault.New(fault.Conflict, "There is already a user with the address %s.", user.Email))
	}
	return err
}

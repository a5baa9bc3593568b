package accounts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// idsPerQuery is well under the database's limit on parameters.
const idsPerQuery = 1000

// UserRequest creates a user. Name defaults to the start of the e-mail address.
type UserRequest struct {
	Email    string `json:"email" form:"email"`
	Name     string `json:"name" form:"name"`
	Password string `json:"password" form:"password"`
	Admin    bool   `json:"admin" form:"admin"`
}

// Profile is a user with their teams, and the settings that bind them.
type Profile struct {
	models.User
	Teams []access.TeamRole `json:"teams"`
	Settings
}

// Me describes the caller. It comes from caches, so every page can afford it.
func (s *Service) Me(ctx context.Context, who access.Principal) (me Profile, err error) {
	if me.User, err = s.access.AuthorizeUser(ctx, who); err != nil {
		return Profile{}, err
	}
	if me.Teams, err = s.access.Teams(ctx, who); err != nil {
		return Profile{}, err
	}
	me.Settings, err = s.settings.Get(ctx, struct{}{})
	return me, err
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
	detail := ""
	if user.Admin {
		detail = "as an administrator"
	}
	// No cache can hold a user who did not exist, so this needs no Change.
	err = s.db.Write(ctx, func(tx *gorm.DB) error { return insertUser(tx, who, &user, detail) })
	user.PasswordHash = ""
	return user, err
}

// Users lists people by e-mail address, for administrators. It searches addresses, names,
// and the words administrator and disabled. That is done here, because SQLite folds the case of ASCII only.
func (s *Service) Users(ctx context.Context, who access.Principal, req ListRequest) (Listing[models.User], error) {
	if err := s.access.AuthorizeAdmin(ctx, who); err != nil {
		return Listing[models.User]{}, err
	}
	type entry struct {
		ID   int64
		Text string
	}
	var index []entry
	err := s.db.Read(ctx).Table("users").Select(`id, email || ' ' || name ||
		CASE WHEN admin THEN ' administrator' ELSE '' END || CASE WHEN disabled THEN ' disabled' ELSE '' END AS text`).
		Order("email").Scan(&index).Error
	if err != nil {
		return Listing[models.User]{}, err
	}
	found, err := narrow(index, req, func(e entry) string { return e.Text })
	page := Listing[models.User]{Extent: found.Extent}
	for entries := range slices.Chunk(found.Items, idsPerQuery) {
		ids := make([]int64, len(entries))
		for i, e := range entries {
			ids[i] = e.ID
		}
		var users []models.User
		if err := s.db.Read(ctx).Omit("password_hash").Order("email").Find(&users, ids).Error; err != nil {
			return page, err
		}
		page.Items = append(page.Items, users...)
	}
	return page, err
}

// newUser checks req and hashes its password.
func (s *Service) newUser(ctx context.Context, req UserRequest) (models.User, error) {
	email, emailErr := cleanEmail(req.Email)
	name, nameErr := cleanLabel("name", req.Name)
	if err := cmp.Or(emailErr, nameErr); err != nil {
		return models.User{}, err
	}
	hash, err := s.passwords.hash(ctx, req.Password)
	return models.User{Email: email, Name: nameOr(name, email), PasswordHash: hash, Admin: req.Admin, CreatedAt: s.now().UTC()}, err
}

func nameOr(name, email string) string {
	mailbox, _, _ := strings.Cut(email, "@")
	return cmp.Or(name, mailbox)
}

// insertUser takes nobody for by to mean that the user made the account themselves.
func insertUser(tx *gorm.DB, by access.Principal, user *models.User, detail string) error {
	err := tx.Create(user).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return about("email", fault.New(fault.Conflict, "There is already a user with the address %s.", user.Email))
	}
	if err != nil {
		return err
	}
	return audit.Event{By: cmp.Or(by, access.User(user.ID)), Action: "user.create", Target: user.Email, Detail: detail}.Record(tx)
}

// userAt returns a user with the id 0 if nobody has the address.
func userAt(db *gorm.DB, email string) (user models.User, err error) {
	err = db.Limit(1).Find(&user, "email = ?", email).Error
	return user, err
}

func findUser(db *gorm.DB, text string) (models.User, error) {
	email, err := cleanEmail(text)
	if err != nil {
		return models.User{}, err
	}
	user, err := userAt(db, email)
	if err == nil && user.ID == 0 {
		return user, about("email", fault.New(fault.NotFound, "No user has the address %s. Check it, or invite them to a team.", email))
	}
	return user, err
}

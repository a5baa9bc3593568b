package accounts

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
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

// userText is what a search of the users looks in.
const userText = `email || ' ' || name || CASE WHEN admin THEN ' administrator' ELSE '' END || CASE WHEN disabled THEN ' disabled' ELSE '' END`

// Users lists people by e-mail address, for administrators. It searches addresses, names, and the words administrator and disabled.
func (s *Service) Users(ctx context.Context, who access.Principal, req ListRequest) (page Listing[models.User], err error) {
	if err := cmp.Or(s.access.AuthorizeAdmin(ctx, who), req.check()); err != nil {
		return page, err
	}
	found := s.db.Read(ctx).Model(&models.User{})
	for _, word := range req.words() {
		found = found.Where(userText+" GLOB ?", anyCase(word))
	}
	found = found.Session(&gorm.Session{})
	var whole, matching int64
	if err := cmp.Or(s.db.Read(ctx).Model(&models.User{}).Count(&whole).Error, found.Count(&matching).Error); err != nil {
		return page, err
	}
	page.Extent = Extent{req, int(matching), int(whole)}
	err = found.Omit("password_hash").Order("email").Offset(req.Offset).Limit(cmp.Or(req.Limit, -1)).Find(&page.Items).Error
	return page, err
}

// anyCase is a GLOB pattern for text that holds word. LIKE would fold the case of ASCII letters only.
func anyCase(word string) string {
	var pattern strings.Builder
	for _, r := range word {
		if upper := unicode.ToUpper(r); upper != r || strings.ContainsRune("*?[", r) {
			pattern.WriteString("[" + string(r) + string(upper) + "]")
		} else {
			pattern.WriteRune(r)
		}
	}
	return "*" + pattern.String() + "*"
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

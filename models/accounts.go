// Package models holds Logbay's own records, as gorm maps them. Log lines are not among them.
package models

import (
	"slices"
	"time"
)

// User is a person who can sign in.
type User struct {
	ID           int64  `json:"-"`
	Email        string `json:"email"` // lower case
	Name         string `json:"name"`
	PasswordHash string `json:"-"`
	Admin        bool   `json:"admin"`
	Disabled     bool   `json:"disabled"`
	// Unconfirmed marks an account made with a link that someone passed on, which does not prove its address.
	Unconfirmed bool `json:"unconfirmed"`
	// SSOIssuer and SSOSubject name the user at a provider of single sign-on, once they have used it.
	SSOIssuer    string     `json:"sso_issuer,omitempty" gorm:"column:sso_issuer"`
	SSOSubject   string     `json:"-" gorm:"column:sso_subject"`
	CreatedAt    time.Time  `json:"created_at"`
	LastSignInAt *time.Time `json:"last_sign_in_at"`
}

// Team owns tables.
type Team struct {
	ID        int64     `json:"-"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
}

// Role is what a member may do in a team.
type Role string

// The roles. Each may do all that the one before it may.
const (
	Viewer Role = "viewer"
	Editor Role = "editor"
	Owner  Role = "owner"
)

// Roles lists the roles, lowest first.
func Roles() []Role { return []Role{Viewer, Editor, Owner} }

// Above reports whether r may do more than other. What is no role may do least.
func (r Role) Above(other Role) bool { return slices.Index(Roles(), r) > slices.Index(Roles(), other) }

// Membership gives a user a role in a team.
type Membership struct {
	TeamID int64 `gorm:"primaryKey"`
	UserID int64 `gorm:"primaryKey"`
	Role   Role
	// Group is set while the role comes from a group of single sign-on. OwnRole, if any, is then what remains without it.
	Group   string `gorm:"column:sso_group"`
	OwnRole Role
}

// UserGroup is a group that the provider named at a user's last single sign-on.
type UserGroup struct {
	UserID int64
	Name   string
}

// TeamGroup gives a role in a team to everyone in a group.
type TeamGroup struct {
	TeamID int64  `json:"-" gorm:"primaryKey"`
	Name   string `json:"group" gorm:"primaryKey"`
	Role   Role   `json:"role"`
}

// Guest stands in an Invitation for no role: it gives an account, with which tables can then be shared.
const Guest Role = "guest"

// Invitation lets the holder of its link into a team: once if it has an Email, and else any number of times.
type Invitation struct {
	ID         string `json:"id"`
	TeamID     int64  `json:"-"`
	Email      string `json:"email,omitempty"`
	Role       Role   `json:"role"`
	SecretHash string `json:"-"`
	// Mailed says that the link went to Email, and was shown to nobody.
	Mailed    bool      `json:"mailed"`
	Uses      int       `json:"uses"`
	CreatedBy int64     `json:"-"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// PasswordReset lets the holder of its link choose a user's password, once.
type PasswordReset struct {
	SecretHash        string
	UserID, CreatedBy int64
	ExpiresAt         time.Time
}

// APIToken lets a program act as a user.
type APIToken struct {
	ID         string     `json:"id"`
	UserID     int64      `json:"-"`
	Name       string     `json:"name"`
	SecretHash string     `json:"-"`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  time.Time  `json:"expires_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

// IngestToken lets a program write to one table, and do nothing else.
type IngestToken struct {
	ID         string    `json:"id"`
	TableID    int64     `json:"-"`
	Name       string    `json:"name"`
	Domain     string    `json:"domain,omitempty"` // if set, every line sent with the token gets it
	SecretHash string    `json:"-"`
	CreatedBy  int64     `json:"-"`
	CreatedAt  time.Time `json:"created_at"`

	// These are not stored, and only lists fill them. Leftover says that the creator has left the team or is disabled.
	Table    string `json:"table,omitempty" gorm:"->;column:table_name"`
	Creator  string `json:"created_by,omitempty" gorm:"->"`
	Leftover bool   `json:"leftover,omitempty" gorm:"->"`
}

// Session is a sign-in. Its token works only while this record exists.
type Session struct {
	ID        string
	UserID    int64
	ExpiresAt time.Time // UTC, because SQLite compares times as text
}

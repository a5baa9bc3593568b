// Package models holds Logbay's own records, as gorm maps them. Log lines are not among them.
package models

import "time"

// User is a person who can sign in.
type User struct {
	ID           int64     `json:"-"`
	Email        string    `json:"email"` // lower case
	Name         string    `json:"name"`
	PasswordHash string    `json:"-"`
	Admin        bool      `json:"admin"`
	CreatedAt    time.Time `json:"created_at"`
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

// Membership gives a user a role in a team.
type Membership struct {
	TeamID int64 `gorm:"primaryKey"`
	UserID int64 `gorm:"primaryKey"`
	Role   Role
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
}

// Session is a sign-in. Its token works only while this record exists.
type Session struct {
	ID        string
	UserID    int64
	ExpiresAt time.Time // UTC, because SQLite compares times as text
}

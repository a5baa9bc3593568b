package models

import "time"

// The query log is a table of a team that has no members. No user can choose these names or get these ids.
const (
	QueryLogTable   = "_queries"
	QueryLogTableID = -1
	ServerTeam      = "(server)"
	ServerTeamID    = -1
)

// LimitScope is the kind of thing that a QueryLimit is set for.
type LimitScope string

// The scopes. A team's limits hold for the queries that read its tables.
const (
	UserScope  LimitScope = "user"
	TeamScope  LimitScope = "team"
	TableScope LimitScope = "table"
)

// QueryLimit bounds the queries of a user, a team or a table. What is 0 is not set.
type QueryLimit struct {
	Scope LimitScope
	// SubjectID is 0 for the limits of each user, team or table that sets no other.
	SubjectID    int64
	PerSecond    int64
	Concurrent   int64
	LongestRange time.Duration
	RowsScanned  int64
	RunTime      time.Duration
	Memory       int64
	ResultSize   int64
}

// QueryBlock refuses every query that has a fingerprint.
type QueryBlock struct {
	Fingerprint string    `json:"fingerprint" gorm:"primaryKey"`
	Message     string    `json:"message"`
	BlockedBy   string    `json:"blocked_by"`
	CreatedAt   time.Time `json:"created_at"`
}

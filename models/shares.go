package models

import "time"

// Share lets one team, or one user, read a table of another team. The API calls it a grant.
type Share struct {
	ID             int64
	TableID        int64
	TeamID, UserID *int64
	// Domains and Filter, where set, narrow the lines that are shared.
	Domains      []string `gorm:"serializer:json"`
	Filter       string
	HiddenFields []string `gorm:"serializer:json"`
	ExpiresAt    *time.Time
	CreatedAt    time.Time
}

// Handover is the offer of a table to another team, which waits for one of that team's owners.
type Handover struct {
	TableID   int64 `json:"-" gorm:"primaryKey"`
	TeamID    int64 `json:"-"`
	OfferedBy int64 `json:"-"`
	// KeepAccess leaves the present team a share of the whole table.
	KeepAccess bool      `json:"keep_access"`
	ExpiresAt  time.Time `json:"expires_at"`
}

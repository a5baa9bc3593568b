package models

import "time"

// SavedSearch is a search that has been given a name.
type SavedSearch struct {
	ID       int64
	Name     string
	AuthorID int64
	Author   User
	// TeamID is nil for a search that is its author's alone.
	TeamID *int64
	// AllTables stands in place of Tables for whatever its reader may read.
	AllTables  bool
	Tables     []SavedSearchTable
	Definition SearchDefinition `gorm:"serializer:json"`
	CreatedAt  time.Time
	UpdatedAt  time.Time `gorm:"autoUpdateTime:false"`
}

// SavedSearchTable is a table that a SavedSearch reads.
type SavedSearchTable struct {
	SavedSearchID int64 `gorm:"primaryKey"`
	TableID       int64 `gorm:"primaryKey"`
}

// SearchDefinition says which lines of its tables a search finds, and how it shows them.
type SearchDefinition struct {
	Query string `json:"query"`
	// From and To are relative, as now-15m is, or else in UTC.
	From    string   `json:"from"`
	To      string   `json:"to"`
	Domains []string `json:"domains,omitempty"`
	Columns []string `json:"columns,omitempty"`
	View    string   `json:"view"`
	// Options are the search page's other parameters, such as order, or an aggregation's metrics.
	Options map[string][]string `json:"options,omitempty"`
}

package models

import "time"

// Board is a team's dashboard.
type Board struct {
	ID         int64
	TeamID     int64
	Team       Team
	Name       string
	Definition BoardDefinition `gorm:"serializer:json"`
	// Version rises with each change, and Editor made the last.
	Version   int
	EditorID  int64
	Editor    User
	UpdatedAt time.Time `gorm:"autoUpdateTime:false"`
}

// BoardDefinition is what a board shows. A key that is left out has its default.
type BoardDefinition struct {
	Description string `json:"description,omitempty" yaml:"description,omitempty"`
	// Table is read by the panels and variables that name no other.
	Table string `json:"table,omitempty" yaml:"table,omitempty"`
	// Query narrows every panel, until a viewer types another.
	Query string `json:"query,omitempty" yaml:"query,omitempty"`
	// From and To are written as in a search. The default is the last hour.
	From string `json:"from,omitempty" yaml:"from,omitempty"`
	To   string `json:"to,omitempty" yaml:"to,omitempty"`
	// Compare is "previous", for the period just before, or how long ago the earlier period was, such as 1d.
	Compare string `json:"compare,omitempty" yaml:"compare,omitempty"`
	// Refresh is how often an open board reads its panels again, such as 1m.
	Refresh   string          `json:"refresh,omitempty" yaml:"refresh,omitempty"`
	Variables []BoardVariable `json:"variables,omitempty" yaml:"variables,omitempty"`
	Panels    []Panel         `json:"panels" yaml:"panels"`
}

// BoardVariable is a list of a field's values, of which viewers choose those that the panels are about.
type BoardVariable struct {
	Field string `json:"field" yaml:"field"`
	// Label is the field's name by default.
	Label string `json:"label,omitempty" yaml:"label,omitempty"`
	// Table, if set, gives the values, and only its panels are narrowed.
	Table string `json:"table,omitempty" yaml:"table,omitempty"`
	// Default holds the values that are chosen at first. With none, the variable narrows nothing.
	Default []string `json:"default,omitempty" yaml:"default,omitempty"`
}

package access

import (
	"slices"

	"github.com/logbay/logbay/models"
)

// Grant is what one caller may do with one table. Only Control makes them, and the zero Grant allows nothing.
type Grant struct {
	tableID   int64
	tableName string
	teamName  string
	role      models.Role
	actions   []Action
	domain    string
}

// TableID is the id of the table's record.
func (g Grant) TableID() int64 { return g.tableID }

// TableName is the table's name as users see it.
func (g Grant) TableName() string { return g.tableName }

// TeamName names the team that owns the table.
func (g Grant) TeamName() string { return g.teamName }

// Role is the caller's role in that team. An administrator is an owner everywhere, and a token has none.
func (g Grant) Role() models.Role { return g.role }

// Allows reports whether the caller may do action on the table.
func (g Grant) Allows(action Action) bool { return slices.Contains(g.actions, action) }

// Domain is the domain that an ingest token puts on every line, or empty.
func (g Grant) Domain() string { return g.domain }

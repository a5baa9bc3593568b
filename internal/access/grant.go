package access

import (
	"slices"
	"time"

	"github.com/logbay/logbay/models"
)

// Grant is what one caller may do with one table. Only Control makes them, and the zero Grant allows nothing.
type Grant struct {
	tableID   int64
	tableName string
	teamID    int64
	teamName  string
	role      models.Role
	actions   []Action
	domain    string
	// clauses are the shares of a caller who is not in the team.
	clauses []Clause
}

// TableID is the id of the table's record.
func (g Grant) TableID() int64 { return g.tableID }

// TableName is the table's name as users see it.
func (g Grant) TableName() string { return g.tableName }

// TeamID is the id of the team that owns the table.
func (g Grant) TeamID() int64 { return g.teamID }

// TeamName names the team that owns the table.
func (g Grant) TeamName() string { return g.teamName }

// Role is the caller's role in that team. An administrator is an owner everywhere, and a token or an outsider has none.
func (g Grant) Role() models.Role { return g.role }

// Allows reports whether the caller may do action on the table.
func (g Grant) Allows(action Action) bool { return slices.Contains(g.actions, action) }

// Domain is the domain that an ingest token puts on every line, or empty.
func (g Grant) Domain() string { return g.domain }

// Restricted reports that the caller may see only some of the lines, or only some fields.
func (g Grant) Restricted() bool {
	return len(g.clauses) > 0 && !slices.ContainsFunc(g.clauses, Clause.whole)
}

// Clauses say what a Restricted caller may see: a line that any of them
// matches, and of that line the fields that a matching one does not hide.
func (g Grant) Clauses() []Clause {
	if !g.Restricted() {
		return nil
	}
	return slices.Clone(g.clauses)
}

// at leaves out the shares that have ended, and reports whether any right is left.
func (g Grant) at(now time.Time) (Grant, bool) {
	if g.clauses == nil {
		return g, g.tableID != 0
	}
	g.clauses = slices.DeleteFunc(slices.Clone(g.clauses), func(c Clause) bool { return c.ends != nil && !now.Before(*c.ends) })
	return g, len(g.clauses) > 0
}

package access

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// TeamRole is a team, and a caller's role in it.
type TeamRole struct {
	models.Team
	Role models.Role `json:"role"`
}

// rights is all that one Principal may know of. Requests share it, so it never changes once loaded.
type rights struct {
	user   models.User         // zero for a token
	teams  map[string]TeamRole // by lower-case name
	tables map[string]Grant
}

func (c *Control) loadRights(ctx context.Context, who Principal) (r rights, err error) {
	if who.tokenID != "" {
		r, err = c.tokenRights(ctx, who.tokenID)
	} else {
		r, err = c.userRights(ctx, who.userID)
	}
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return r, fault.New(fault.SignedOut, "Sign in first, or send a token as \"Authorization: Bearer TOKEN\".")
	}
	if err != nil {
		return r, fmt.Errorf("load rights: %w", err)
	}
	return r, nil
}

// ownedTable is a table's record joined with its team's.
type ownedTable struct {
	ID       int64
	Name     string
	TeamID   int64
	TeamName string
}

func (c *Control) ownedTables(ctx context.Context) *gorm.DB {
	return c.db.Read(ctx).Table("tables").
		Select("tables.id, tables.name, tables.team_id, teams.name AS team_name").
		Joins("JOIN teams ON teams.id = tables.team_id AND tables.dropped_at IS NULL")
}

func (t ownedTable) grant(role models.Role, actions []Action, domain string) Grant {
	return Grant{tableID: t.ID, tableName: t.Name, teamID: t.TeamID, teamName: t.TeamName, role: role, actions: actions, domain: domain}
}

func (c *Control) tokenRights(ctx context.Context, id string) (rights, error) {
	var token models.IngestToken
	if err := c.db.Read(ctx).Take(&token, "id = ?", id).Error; err != nil {
		return rights{}, err
	}
	var table ownedTable
	if err := c.ownedTables(ctx).Take(&table, "tables.id = ?", token.TableID).Error; err != nil {
		return rights{}, err
	}
	return rights{tables: map[string]Grant{table.Name: table.grant("", []Action{Write}, token.Domain)}}, nil
}

func (c *Control) userRights(ctx context.Context, id int64) (rights, error) {
	r := rights{teams: map[string]TeamRole{}, tables: map[string]Grant{}}
	if err := c.db.Read(ctx).Omit("password_hash").Take(&r.user, "id = ? AND NOT disabled", id).Error; err != nil {
		return r, err
	}

	teamQuery, tableQuery := c.db.Read(ctx).Table("teams"), c.ownedTables(ctx)
	if r.user.Admin {
		teamQuery = teamQuery.Select("teams.*, ? AS role", models.Owner)
	} else {
		const mine = "JOIN memberships ON memberships.team_id = teams.id AND memberships.user_id = ?"
		teamQuery = teamQuery.Select("teams.*, memberships.role").Joins(mine, id)
		tableQuery = tableQuery.Joins(mine, id)
	}
	var teams []TeamRole
	var tables []ownedTable
	if err := errors.Join(teamQuery.Scan(&teams).Error, tableQuery.Scan(&tables).Error); err != nil {
		return r, err
	}

	for _, team := range teams {
		r.teams[strings.ToLower(team.Name)] = team
	}
	for _, table := range tables {
		// A team is missing if the user joined it between the two queries.
		if team, ok := r.team(table.TeamName); ok {
			r.tables[table.Name] = table.grant(team.Role, c.policy[team.Role], "")
		}
	}
	if r.user.Admin {
		return r, nil
	}
	shared, err := c.sharedWith(ctx, sharedWithUser, id, id)
	for name, grant := range shared {
		if _, member := r.tables[name]; !member {
			r.tables[name] = grant
		}
	}
	return r, err
}

func (r rights) team(name string) (TeamRole, bool) {
	team, ok := r.teams[strings.ToLower(name)]
	return team, ok
}

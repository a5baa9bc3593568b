package access

import (
	"context"
	"maps"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// OwnTable stands for the name of the one table that an ingest token or a source can write to.
const OwnTable = ""

// question asks for a caller's Grant on one table. That costs the same however many others they may use.
type question struct {
	who   Principal
	table string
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

// loadGrant fails for a table that the caller has no right to, so that guessed names do not fill the cache.
func (c *Control) loadGrant(ctx context.Context, q question) (Grant, error) {
	load := c.grantsOnOne
	switch {
	case q.who.tokenID != "":
		load = c.tokenGrants
	case q.who.tableID != 0:
		load = c.sourceGrants
	case q.who.teamID != 0:
		load = c.teamGrants
	}
	grants, err := load(ctx, q)
	grant, found := grants[q.table]
	if q.table == OwnTable && q.who.onlyWrites() {
		for _, only := range grants {
			grant, found = only, only.tableID != 0
		}
	}
	if err == nil && !found {
		err = noTable(q.table)
	}
	return grant, err
}

func noTable(name string) error {
	return fault.New(fault.NotFound, "There is no table %.100q that you can use. Check the name, or ask an owner of its team for access.", name)
}

func (c *Control) tokenGrants(ctx context.Context, q question) (map[string]Grant, error) {
	var table struct {
		Table  ownedTable `gorm:"embedded"`
		Domain string
	}
	err := c.ownedTables(ctx).Select("tables.id, tables.name, tables.team_id, teams.name AS team_name, ingest_tokens.domain").
		Joins("JOIN ingest_tokens ON ingest_tokens.table_id = tables.id").Take(&table, "ingest_tokens.id = ?", q.who.tokenID).Error
	return map[string]Grant{table.Table.Name: table.Table.grant("", []Action{Write}, table.Domain)}, explain(err)
}

func (c *Control) sourceGrants(ctx context.Context, q question) (map[string]Grant, error) {
	var table ownedTable
	err := c.ownedTables(ctx).Where("tables.id = ?", q.who.tableID).Scan(&table).Error
	return map[string]Grant{table.Name: table.grant("", []Action{Write}, "")}, explain(err)
}

func (c *Control) teamGrants(ctx context.Context, q question) (map[string]Grant, error) {
	var table ownedTable
	if err := c.ownedTables(ctx).Where("teams.id = ? AND tables.name = ?", q.who.teamID, q.table).Scan(&table).Error; err != nil || table.ID != 0 {
		return map[string]Grant{table.Name: table.grant(models.Viewer, []Action{Read}, "")}, explain(err)
	}
	return c.sharedWith(ctx, "shares.team_id = ? AND tables.name = ?", q.who.teamID, q.table)
}

func (c *Control) grantsOnOne(ctx context.Context, q question) (map[string]Grant, error) {
	const named = " AND tables.name = ?"
	grants, err := c.memberGrants(ctx, q.who.userID, named, q.table)
	if err != nil || len(grants) > 0 {
		return grants, err
	}
	return c.sharedGrants(ctx, q.who.userID, named, q.table)
}

// loadReadable gives a user's Grants on all tables, by name. Being a member counts before any share.
func (c *Control) loadReadable(ctx context.Context, userID int64) ([]Grant, error) {
	grants, err := c.sharedGrants(ctx, userID, "")
	if err != nil {
		return nil, err
	}
	own, err := c.memberGrants(ctx, userID, "")
	maps.Copy(grants, own)
	delete(grants, models.QueryLogTable) // it is read only by its name
	return inKeyOrder(grants), err
}

// memberGrants are those that a user has through a team, or as an administrator, on the tables that meet a further condition.
func (c *Control) memberGrants(ctx context.Context, userID int64, condition string, arguments ...any) (map[string]Grant, error) {
	var tables []struct {
		Table ownedTable `gorm:"embedded"`
		Role  models.Role
	}
	err := c.ownedTables(ctx).
		Select("tables.id, tables.name, tables.team_id, teams.name AS team_name, CASE WHEN users.admin THEN ? ELSE memberships.role END AS role", models.Owner).
		Joins("JOIN users ON users.id = ? AND NOT users.disabled", userID).
		Joins("LEFT JOIN memberships ON memberships.team_id = teams.id AND memberships.user_id = users.id").
		Where("(users.admin OR memberships.role IS NOT NULL)"+condition, arguments...).Scan(&tables).Error
	grants := make(map[string]Grant, len(tables))
	for _, each := range tables {
		if each.Table.TeamID == models.ServerTeamID { // nobody may write to the query log, change it or share it
			each.Role = models.Viewer
		}
		grants[each.Table.Name] = each.Table.grant(each.Role, c.policy[each.Role], "")
	}
	return grants, explain(err)
}

// sharedGrants fails for a user who is gone or disabled.
func (c *Control) sharedGrants(ctx context.Context, userID int64, condition string, arguments ...any) (map[string]Grant, error) {
	const enabled = " AND NOT (SELECT disabled FROM users WHERE id = ?)"
	grants, err := c.sharedWith(ctx, sharedWithUser+enabled+condition, append([]any{userID, userID, userID}, arguments...)...)
	if err == nil && len(grants) == 0 {
		_, err = c.users.Get(ctx, userID)
	}
	return grants, err
}

// Package access turns a Principal into a Grant. It is the only package that can make one,
// so code that takes a Grant cannot forget the check. Proving who is calling is left to accounts.
//
// Every answer reflects the last metadb Change. A table or team that the caller may not know of
// gives the same error as one that does not exist.
package access

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// Control decides what callers may do.
type Control struct {
	db     *metadb.DB
	now    func() time.Time
	policy policy

	users    *metadb.Cache[int64, models.User]
	rights   *metadb.Cache[int64, rights]
	grants   *metadb.Cache[question, Grant]
	readable *metadb.Cache[int64, []Grant]
}

// New returns a Control over the records in db.
func New(db *metadb.DB, now func() time.Time) (*Control, error) {
	policy, err := loadPolicy()
	if err != nil {
		return nil, err
	}
	c := &Control{db: db, now: now, policy: policy}
	c.users, c.rights = metadb.NewCache(db, c.loadUser), metadb.NewCache(db, c.loadRights)
	c.grants, c.readable = metadb.NewCache(db, c.loadGrant), metadb.NewCache(db, c.loadReadable)
	return c, nil
}

// Authorize returns who's Grant on a table, provided that it allows action.
func (c *Control) Authorize(ctx context.Context, who Principal, action Action, tableName string) (Grant, error) {
	grant, err := c.grants.Get(ctx, question{who, tableName})
	if err != nil {
		return Grant{}, err
	}
	grant, ok := grant.at(c.now())
	switch {
	case !ok:
		return Grant{}, noTable(tableName)
	case grant.Allows(action):
		return grant, nil
	case who.onlyWrites():
		return Grant{}, tokenOnlyWrites()
	case grant.role == "":
		return Grant{}, fault.New(fault.Forbidden, "Table %q is shared with you for reading only. It belongs to team %q.", tableName, grant.teamName)
	default:
		return Grant{}, c.roleTooLow(grant.teamName, grant.role, action)
	}
}

// Readable returns a Grant for each table that who may read, sorted by table name.
func (c *Control) Readable(ctx context.Context, who Principal) ([]Grant, error) {
	grants, err := ofUser(ctx, who, c.readable)
	if err != nil {
		return nil, err
	}
	var readable []Grant
	for _, grant := range grants {
		if grant, ok := grant.at(c.now()); ok {
			readable = append(readable, grant)
		}
	}
	return readable, nil
}

// AuthorizeTeam returns a team, named in any letter case, provided that who may do action in it.
func (c *Control) AuthorizeTeam(ctx context.Context, who Principal, action Action, teamName string) (models.Team, error) {
	team, err := c.AuthorizeTeamRole(ctx, who, action, teamName)
	return team.Team, err
}

// AuthorizeTeamRole is AuthorizeTeam, and also gives who's role.
func (c *Control) AuthorizeTeamRole(ctx context.Context, who Principal, action Action, teamName string) (TeamRole, error) {
	r, err := ofUser(ctx, who, c.rights)
	if err != nil {
		return TeamRole{}, err
	}
	team, ok := r.team(teamName)
	if !ok {
		return TeamRole{}, fault.New(fault.NotFound,
			"There is no team %.100q that you belong to. Check the name, or ask one of its owners to add you.", teamName)
	}
	if !c.policy.allows(team.Role, action) {
		return TeamRole{}, c.roleTooLow(team.Name, team.Role, action)
	}
	return team, nil
}

// Teams returns the teams in which who has a role, sorted by name. An administrator is an owner of all.
func (c *Control) Teams(ctx context.Context, who Principal) ([]TeamRole, error) {
	r, err := ofUser(ctx, who, c.rights)
	return inKeyOrder(r), err
}

// AuthorizeUser returns who's record, without its password hash, provided that who is a user.
func (c *Control) AuthorizeUser(ctx context.Context, who Principal) (models.User, error) {
	return ofUser(ctx, who, c.users)
}

// AuthorizeAdmin fails unless who is an administrator.
func (c *Control) AuthorizeAdmin(ctx context.Context, who Principal) error {
	user, err := c.AuthorizeUser(ctx, who)
	if err == nil && !user.Admin {
		return fault.New(fault.Forbidden, "This needs the administrator role. Ask an administrator to do it.")
	}
	return err
}

func ofUser[V any](ctx context.Context, who Principal, cache *metadb.Cache[int64, V]) (none V, err error) {
	if who.onlyWrites() {
		return none, tokenOnlyWrites()
	}
	return cache.Get(ctx, who.userID)
}

func (c *Control) roleTooLow(teamName string, role models.Role, action Action) error {
	return fault.New(fault.Forbidden, "This needs the %s role in team %q, and yours is %s. An owner of the team can change that.",
		c.policy.leastRole(action), teamName, role)
}

func tokenOnlyWrites() error {
	return fault.New(fault.Forbidden, "An ingest token can only send logs to its table. Sign in as a user for anything else.")
}

func inKeyOrder[V any](m map[string]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

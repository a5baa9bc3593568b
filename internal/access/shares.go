package access

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// Clause is what one share shows.
type Clause struct {
	// Domains, if there are any, and Filter say which lines.
	Domains []string
	Filter  syntax.Node
	// Hidden names the fields as the owner did. catalog.Table.Hide says what else that hides.
	Hidden []string

	ends *time.Time
}

func (c Clause) whole() bool {
	_, all := c.Filter.(syntax.All)
	return all && len(c.Domains)+len(c.Hidden) == 0
}

const sharedWithUser = "(shares.user_id = ? OR shares.team_id IN (SELECT team_id FROM memberships WHERE user_id = ?))"

// sharedWith adds up the shares that meet a condition, by table name.
func (c *Control) sharedWith(ctx context.Context, condition string, arguments ...any) (map[string]Grant, error) {
	var shares []struct {
		models.Share
		Table ownedTable `gorm:"embedded;embeddedPrefix:owned_"`
	}
	err := c.ownedTables(ctx).Joins("JOIN shares ON shares.table_id = tables.id").
		Select("shares.*, tables.id AS owned_id, tables.name AS owned_name, teams.id AS owned_team_id, teams.name AS owned_team_name").
		Where(condition, arguments...).Order("shares.id").Find(&shares).Error
	if err != nil {
		return nil, err
	}
	grants := map[string]Grant{}
	for _, share := range shares {
		filter, err := syntax.Parse(share.Filter)
		if err != nil {
			return nil, fmt.Errorf("the filter of share %d cannot be read", share.ID) // the parser's error would quote it
		}
		grant := share.Table.grant("", []Action{Read}, "")
		grant.clauses = grants[grant.tableName].clauses
		grant.clauses = append(grant.clauses, Clause{share.Domains, filter, share.HiddenFields, share.ExpiresAt})
		grants[grant.tableName] = grant
	}
	return grants, nil
}

// AuthorizeAs returns the Grant that a table's shares give to a team, or to the user with an
// e-mail address, provided that who manages the table. It shows an owner what they will get.
// With no grantee, it is who's own Grant to read.
func (c *Control) AuthorizeAs(ctx context.Context, who Principal, tableName, grantee string) (Grant, error) {
	if grantee == "" {
		return c.Authorize(ctx, who, Read, tableName)
	}
	own, err := c.Authorize(ctx, who, Manage, tableName)
	if err != nil {
		return Grant{}, err
	}
	condition, arguments := "shares.team_id = (SELECT id FROM teams WHERE lower(name) = ?)", []any{strings.ToLower(grantee)}
	if strings.Contains(grantee, "@") {
		var user models.User
		if err := c.db.Read(ctx).Select("id").Take(&user, "email = ?", strings.ToLower(grantee)).Error; err != nil && !errors.Is(err, gorm.ErrRecordNotFound) {
			return Grant{}, err
		}
		condition, arguments = sharedWithUser, []any{user.ID, user.ID}
	}
	shared, err := c.sharedWith(ctx, condition+" AND tables.id = ?", append(arguments, own.tableID)...)
	if err != nil {
		return Grant{}, err
	}
	grant, ok := shared[tableName].at(c.now())
	if !ok {
		return Grant{}, fault.InField("view_as", "Table %q is not shared with %.254q, or is no longer.", tableName, grantee)
	}
	return grant, nil
}

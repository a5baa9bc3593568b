package sharing

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

// Grant is an outsider's right to read a table, as its owners see it.
type Grant struct {
	// Grantee is a team's name, or a user's e-mail address.
	Grantee string `json:"grantee"`
	Terms
	// HiddenColumns are the core columns that HiddenFields hide, by name or as the place to which one of them is copied.
	HiddenColumns []string  `json:"hidden_columns"`
	Expired       bool      `json:"expired"`
	CreatedAt     time.Time `json:"created_at"`
}

// IsTeam reports whether the grantee is a team, and not one person.
func (g Grant) IsTeam() bool { return !strings.Contains(g.Grantee, "@") }

// Find picks a grantee's from some grants, in any letter case.
func Find(grants []Grant, grantee string) (Grant, bool) {
	for _, grant := range grants {
		if strings.EqualFold(grant.Grantee, grantee) {
			return grant, true
		}
	}
	return Grant{}, false
}

// Stored is the answer to Put.
type Stored struct {
	Grant
	// Warnings name what the owner may not have meant. The grant is in force all the same.
	Warnings []string `json:"warnings"`
	Created  bool     `json:"-"`
}

// List returns a table's grants by grantee, also those that have ended. It is for owners.
func (s *Service) List(ctx context.Context, who access.Principal, tableName string) ([]Grant, error) {
	table, err := s.owned(ctx, who, tableName)
	if err != nil {
		return nil, err
	}
	var shares []struct {
		models.Share
		Grantee string
	}
	err = s.meta.Read(ctx).Table("shares").Select("shares.*, coalesce(teams.name, users.email) AS grantee").
		Joins("LEFT JOIN teams ON teams.id = shares.team_id LEFT JOIN users ON users.id = shares.user_id").
		Where("table_id = ?", table.Table.ID).Order("lower(coalesce(teams.name, users.email))").Find(&shares).Error
	grants := make([]Grant, len(shares))
	for i, share := range shares {
		grants[i] = s.describe(table.Table, share.Grantee, share.Share)
	}
	return grants, err
}

// Put gives a team, or the user with an e-mail address, a grant in place of any that they had. It is for owners.
func (s *Service) Put(ctx context.Context, who access.Principal, tableName, granteeName string, req Request) (Stored, error) {
	table, err := s.owned(ctx, who, tableName)
	if err != nil {
		return Stored{}, err
	}
	to, terms, err := s.check(ctx, table.Grant.TeamID(), granteeName, req)
	if err != nil {
		return Stored{}, err
	}
	var stored Stored
	err = s.meta.Change(ctx, func(tx *gorm.DB) error {
		if err := stillOwned(tx, table.Grant.TableID(), table.Grant.TeamID()); err != nil {
			return err
		}
		share, before, err := s.store(tx, table.Table.ID, to, terms)
		stored = Stored{Grant: s.describe(table.Table, to.name, share), Created: before == nil}
		switch {
		case err != nil:
			return err
		case before == nil:
			return event(who, table.Grant, "grant.create", "%s: %s", to.name, terms).Record(tx)
		case before.String() != terms.String():
			return event(who, table.Grant, "grant.update", "%s: %s; was %s", to.name, terms, before).Record(tx)
		}
		return nil
	})
	if err != nil {
		return Stored{}, err
	}
	stored.Warnings, err = s.warnings(ctx, who, table, to, terms)
	return stored, err
}

// Check returns the grantee and the terms that Put would store for a table of a team. The table need not exist yet.
func (s *Service) Check(ctx context.Context, who access.Principal, teamName, granteeName string, req Request) (Grant, error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return Grant{}, err
	}
	to, terms, err := s.check(ctx, team.ID, granteeName, req)
	return Grant{Grantee: to.name, Terms: terms}, err
}

func (s *Service) check(ctx context.Context, teamID int64, granteeName string, req Request) (to grantee, terms Terms, err error) {
	if strings.TrimSpace(granteeName) == "" {
		return to, terms, fault.InField("grantee", "Name a team, or give a person's e-mail address.")
	}
	if to, err = findGrantee(s.meta.Read(ctx), granteeName); err != nil {
		return to, terms, err
	}
	if to.teamID != nil && *to.teamID == teamID {
		return to, terms, fault.InField("grantee", "Team %q owns this table, so its members already see all of it.", to.name)
	}
	terms, err = s.termsFor(req)
	return to, terms, err
}

// store also returns the terms that it replaced, if any.
func (s *Service) store(tx *gorm.DB, tableID int64, to grantee, terms Terms) (share models.Share, before *Terms, err error) {
	switch err := to.shareOf(tx, tableID).Take(&share).Error; {
	case err == nil:
		before = new(termsOf(share))
	case errors.Is(err, gorm.ErrRecordNotFound):
		share = models.Share{TableID: tableID, TeamID: to.teamID, UserID: to.userID, CreatedAt: s.now().UTC()}
	default:
		return share, nil, err
	}
	share.Domains, share.Filter, share.HiddenFields, share.ExpiresAt = terms.Domains, terms.Filter, terms.HiddenFields, terms.ExpiresAt
	err = tx.Save(&share).Error
	return share, before, err
}

// Delete takes a grant back, from the grantee's next request on. It is for owners.
func (s *Service) Delete(ctx context.Context, who access.Principal, tableName, granteeName string) error {
	own, err := s.access.Authorize(ctx, who, access.Manage, tableName)
	if err != nil {
		return err
	}
	return s.meta.Change(ctx, func(tx *gorm.DB) error {
		var share models.Share
		from, err := findGrantee(tx, granteeName)
		if err == nil {
			err = from.shareOf(tx, own.TableID()).Take(&share).Error
		}
		if errors.Is(err, gorm.ErrRecordNotFound) || fault.Is(err, fault.NotFound) {
			return fault.New(fault.NotFound, "Table %q is not shared with %.254q.", tableName, granteeName)
		}
		if err == nil {
			err = tx.Delete(&share).Error
		}
		if err != nil {
			return err
		}
		return event(who, own, "grant.delete", "%s: was %s", from.name, termsOf(share)).Record(tx)
	})
}

// owned is a table that who manages.
func (s *Service) owned(ctx context.Context, who access.Principal, name string) (table query.Target, err error) {
	if table.Grant, err = s.access.Authorize(ctx, who, access.Manage, name); err != nil {
		return table, err
	}
	table.Table, err = s.catalog.Table(ctx, table.Grant.TableID())
	return table, err
}

// stillOwned keeps a change that was authorized just before a handover from landing after it.
func stillOwned(tx *gorm.DB, tableID, teamID int64) error {
	err := tx.Select("id").Take(&models.Table{}, "id = ? AND team_id = ?", tableID, teamID).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return fault.New(fault.Conflict, "The table has just been handed over or deleted.")
	}
	return err
}

func termsOf(share models.Share) Terms {
	terms := Terms{Domains: append([]string{}, share.Domains...), Filter: share.Filter, HiddenFields: append([]string{}, share.HiddenFields...)}
	if share.ExpiresAt != nil {
		terms.ExpiresAt = new(share.ExpiresAt.UTC())
	}
	return terms
}

func (s *Service) describe(table *catalog.Table, granteeName string, share models.Share) Grant {
	return Grant{
		Grantee: granteeName, Terms: termsOf(share), HiddenColumns: append([]string{}, table.Hide(share.HiddenFields).Core...),
		Expired: s.ended(share.ExpiresAt), CreatedAt: share.CreatedAt.UTC(),
	}
}

func (s *Service) ended(end *time.Time) bool { return end != nil && !s.now().Before(*end) }

func event(who access.Principal, table access.Grant, action, format string, args ...any) audit.Event {
	return audit.Event{By: who, TeamID: table.TeamID(), Action: action, Target: table.TableName(), Detail: fmt.Sprintf(format, args...)}
}

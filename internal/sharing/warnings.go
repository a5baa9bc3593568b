package sharing

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	maxWarnings = 20
	// domainPatience is how long a grant waits to learn whether its domains exist.
	domainPatience = 5 * time.Second
)

// Warnings are those that Put would give. It stores nothing.
func (s *Service) Warnings(ctx context.Context, who access.Principal, tableName, granteeName string, req Request) ([]string, error) {
	table, err := s.owned(ctx, who, tableName)
	if err != nil {
		return nil, err
	}
	to, terms, err := s.check(ctx, table.Grant.TeamID(), granteeName, req)
	if err != nil {
		return nil, err
	}
	return s.warnings(ctx, who, table, to, terms)
}

// warnings puts first what could show more than was meant.
func (s *Service) warnings(ctx context.Context, who access.Principal, table query.Target, to grantee, terms Terms) ([]string, error) {
	warnings, err := s.otherAccess(ctx, table.Grant, to)
	if to.user.Unconfirmed {
		warnings = append(warnings, fmt.Sprintf("The account of %s was made with a link that somebody passed on. Make sure that it is theirs.", to.name))
	}
	if to.user.Disabled {
		warnings = append(warnings, fmt.Sprintf("%s is disabled, and cannot use this grant until an administrator enables them.", to.name))
	}
	if s.ended(terms.ExpiresAt) {
		warnings = append(warnings, "The end date has passed, so this grant gives no access.")
	}
	warnings = append(warnings, hidingWarnings(table.Table, terms.HiddenFields)...)
	warnings = append(warnings, filterWarnings(table.Table, terms.Filter)...)
	for _, domain := range s.unseenDomains(ctx, who, table.Table.Name, terms.Domains) {
		warnings = append(warnings, fmt.Sprintf("No line has the domain %q. Its spelling and letter case must be exact.", domain))
	}
	return append([]string{}, warnings[:min(len(warnings), maxWarnings)]...), err
}

// otherAccess names the ways in which a person may see more than their own grant shows.
func (s *Service) otherAccess(ctx context.Context, table access.Grant, to grantee) (warnings []string, err error) {
	if to.userID == nil {
		return nil, nil
	}
	if theirs, err := s.access.Authorize(ctx, access.User(*to.userID), access.Read, table.TableName()); err == nil && theirs.Role() != "" {
		return []string{fmt.Sprintf("%s already sees all of this table, as a member of its team or as an administrator.", to.name)}, nil
	}
	var teams []struct {
		Name      string
		ExpiresAt *time.Time
	}
	err = s.meta.Read(ctx).Table("shares").Select("teams.name, shares.expires_at").
		Joins("JOIN teams ON teams.id = shares.team_id JOIN memberships ON memberships.team_id = teams.id").
		Where("shares.table_id = ? AND memberships.user_id = ?", table.TableID(), *to.userID).Order("teams.name").Find(&teams).Error
	for _, team := range teams {
		if !s.ended(team.ExpiresAt) {
			warnings = append(warnings, fmt.Sprintf("%s also sees what is shared with team %q. Grants add up.", to.name, team.Name))
		}
	}
	return warnings, err
}

func hidingWarnings(table *catalog.Table, hidden []string) (warnings []string) {
	all, fields, direct := table.Hide(hidden), table.FieldNames(), *table
	direct.Extractions = nil
	for _, name := range hidden {
		hiding := table.Hide([]string{name})
		namesake := slices.IndexFunc(fields, func(field string) bool {
			return strings.HasSuffix(field, "."+name) && !all.Hides(field, record.String)
		})
		switch {
		case slices.ContainsFunc(table.KeysOf(record.Timestamp), hiding.Pattern(record.String).MatchString):
			warnings = append(warnings, fmt.Sprintf("Where a line takes its time from %q, that time is still shown.", name))
		case namesake >= 0:
			warnings = append(warnings, fmt.Sprintf("Hiding %q does not hide %q. A nested field needs its whole path, or %q for every depth.", name, fields[namesake], "*."+name))
		case !table.HidesAny(hiding):
			warnings = append(warnings, fmt.Sprintf("No line has a field %q to hide. Check its spelling.", name))
		}
		for _, column := range hiding.Core {
			if !slices.Contains(direct.Hide([]string{name}).Core, column) {
				warnings = append(warnings, fmt.Sprintf("Hiding %q also hides the %s of every line, since one is extracted from the other.", name, column))
			} else if !slices.Contains(hidden, column) {
				warnings = append(warnings, fmt.Sprintf("Hiding %q also hides the %s of every line, which can be taken from it.", name, column))
			}
		}
	}
	return warnings
}

func filterWarnings(table *catalog.Table, filter string) (warnings []string) {
	node, _ := syntax.Parse(filter) // it has been checked
	for term := range syntax.Terms(node) {
		warning := fmt.Sprintf("The filter names the field %q, which no line has.", term.Field.Name)
		if term.Field.Scope == syntax.Named && !table.Knows(term.Field.Name) && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// unseenDomains names none if the table cannot be read in time. That must not hold up a grant.
func (s *Service) unseenDomains(ctx context.Context, who access.Principal, table string, domains []string) []string {
	if len(domains) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, domainPatience)
	defer cancel()
	seen, err := s.search.Values(ctx, who, search.ValuesRequest{
		Scope: search.Scope{Table: table, Domains: domains, From: "0", To: "now+2d"}, Field: record.Domain, Limit: len(domains),
	})
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(domains), func(domain string) bool {
		return slices.ContainsFunc(seen, func(value search.ValueCount) bool { return value.Value.Text == domain })
	})
}

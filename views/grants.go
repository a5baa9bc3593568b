package views

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/sharing"
	"github.com/logbay/logbay/internal/tables"
)

// mostOfferedFields bounds the fields that can be ticked. Others are typed.
const mostOfferedFields = 300

// Sharing is all that a table's sharing page shows.
type Sharing struct {
	Table  tables.Table
	Me     accounts.Profile
	Fields []search.FieldInfo
	Grants []sharing.Grant
	Offer  *sharing.Offer
	// Readers are the rules that a handover would concern.
	Readers alerting.Readers
	// Editing names the grantee whose grant is in the form.
	Editing string
	// Stored is the grant that has just been saved.
	Stored *sharing.Stored

	GrantForm, HandoverForm Form
}

// SharingURL is the address of a table's sharing page.
func SharingURL(table string) string { return TableURL(table) + "/sharing" }

func (s Sharing) editURL(grantee string) string {
	return SharingURL(s.Table.Name) + "?" + url.Values{"edit": {grantee}}.Encode()
}

func (s Sharing) viewAsURL(grantee string) string {
	return Search{Request: search.Request{Scope: search.Scope{Table: s.Table.Name, As: grantee}}}.URL()
}

// address keeps a reload from sending a form again.
func (s Sharing) address() string {
	if grant, editing := s.edited(); editing {
		return s.editURL(grant.Grantee)
	}
	return SharingURL(s.Table.Name)
}

func (s Sharing) edited() (sharing.Grant, bool) { return sharing.Find(s.Grants, s.Editing) }

// otherTeams are the only ones whose names the viewer may know.
func (s Sharing) otherTeams() (names []string) {
	for _, team := range s.Me.Teams {
		if team.Name != s.Table.Team {
			names = append(names, team.Name)
		}
	}
	return names
}

// offeredFields are those that could be hidden besides the ones that are.
func (s Sharing) offeredFields(hidden []string) (names []string) {
	for _, field := range s.Fields {
		if field.Name != record.Timestamp && !slices.Contains(hidden, field.Name) && len(names) < mostOfferedFields {
			names = append(names, field.Name)
		}
	}
	return names
}

// LastDay is the last day, in UTC, on which a grant with that end gives access. It is empty if there is no end.
func LastDay(end *time.Time) string {
	if end == nil {
		return ""
	}
	return end.UTC().Add(-time.Nanosecond).Format(time.DateOnly)
}

func grantEnd(end time.Time) string {
	if end.Equal(end.Truncate(24 * time.Hour)) {
		return date(end.Add(-time.Nanosecond))
	}
	return date(end) + end.UTC().Format(", 15:04 UTC")
}

// alsoHidden are the core columns that go with the fields that the owner named.
func alsoHidden(grant sharing.Grant) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(grant.HiddenColumns), func(column string) bool { return slices.Contains(grant.HiddenFields, column) }), ", ")
}

package saved

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const (
	maxNameLength = 200
	// maxInList applies to a user's own searches, and to each team's.
	maxInList = 500
)

// Request makes or changes a saved search. What is nil stays as it is; a new search needs Name and Tables.
type Request struct {
	Name *string `json:"name"`
	// Team is the one to share it with, or empty for none.
	Team    *string              `json:"team"`
	Tables  *[]string            `json:"tables"`
	Query   *string              `json:"query"`
	From    *string              `json:"from"`
	To      *string              `json:"to"`
	Domains *[]string            `json:"domains"`
	Columns *[]string            `json:"columns"`
	View    *string              `json:"view"`
	Options *map[string][]string `json:"options"`
}

func take[T any](into, given *T) {
	if given != nil {
		*into = *given
	}
}

func (s *Service) apply(ctx context.Context, r reader, req Request, record *models.SavedSearch) error {
	if req.Team != nil {
		if err := s.share(ctx, r, *req.Team, record); err != nil {
			return err
		}
	}
	if req.Tables != nil {
		if err := s.aim(ctx, r, *req.Tables, record); err != nil {
			return err
		}
	}
	if !record.AllTables && len(record.Tables) == 0 {
		return fault.InField("tables", `Name the tables to search, as in "tables": ["web"], or give ["*"] for all.`)
	}
	take(&record.Name, req.Name)
	record.Name = strings.TrimSpace(record.Name)
	if record.Name == "" || utf8.RuneCountInString(record.Name) > maxNameLength || !utf8.ValidString(record.Name) || strings.ContainsFunc(record.Name, unicode.IsControl) {
		return fault.InField("name", "Give the search a name: one line of up to %d characters.", maxNameLength)
	}
	d := &record.Definition
	take(&d.Query, req.Query)
	take(&d.From, req.From)
	take(&d.To, req.To)
	take(&d.Domains, req.Domains)
	take(&d.Columns, req.Columns)
	take(&d.View, req.View)
	take(&d.Options, req.Options)
	return settle(d, s.now())
}

// share is for the author alone, or an editor could take a search away from its team.
func (s *Service) share(ctx context.Context, r reader, teamName string, record *models.SavedSearch) error {
	var teamID *int64
	if teamName != "" {
		team, err := s.access.AuthorizeTeam(ctx, r.who, access.Read, teamName)
		if err != nil {
			return err
		}
		teamID = &team.ID
	}
	// Another's search is always a team's.
	if record.AuthorID != r.user.ID && (teamID == nil || *teamID != *record.TeamID) {
		return fault.New(fault.Forbidden, "Only its author can change whom a search is shared with. Save a copy of your own instead.")
	}
	record.TeamID = teamID
	return nil
}

func (s *Service) aim(ctx context.Context, r reader, names []string, record *models.SavedSearch) error {
	if record.Tables, record.AllTables = nil, slices.Contains(names, search.AllTables); record.AllTables {
		return nil
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		grant, err := s.access.Authorize(ctx, r.who, access.Read, name)
		if err != nil {
			return err
		}
		record.Tables = append(record.Tables, models.SavedSearchTable{TableID: grant.TableID()})
	}
	return nil
}

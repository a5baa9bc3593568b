package saved

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// reader is what one caller may know of.
type reader struct {
	who    access.Principal
	user   models.User
	teams  map[int64]team
	tables map[int64]string
}

type team struct {
	name    string
	mayEdit bool
}

func (s *Service) readerOf(ctx context.Context, who access.Principal) (r reader, err error) {
	r = reader{who: who, teams: map[int64]team{}, tables: map[int64]string{}}
	if r.user, err = s.access.AuthorizeUser(ctx, who); err != nil {
		return r, err
	}
	teams, err := s.access.Teams(ctx, who)
	if err != nil {
		return r, err
	}
	for _, mine := range teams {
		_, refusal := s.access.AuthorizeTeam(ctx, who, access.Write, mine.Name)
		r.teams[mine.ID] = team{mine.Name, refusal == nil}
	}
	grants, err := s.access.Readable(ctx, who)
	for _, grant := range grants {
		r.tables[grant.TableID()] = grant.TableName()
	}
	return r, err
}

// records are those of the reader and their teams. It is for see to say which of them they may know of.
func (r reader) records(db *gorm.DB) (records []models.SavedSearch, err error) {
	err = db.Preload("Tables", "table_id NOT IN (SELECT id FROM tables WHERE dropped_at IS NOT NULL)").Preload("Author").
		Where("(team_id IS NULL AND author_id = ? OR team_id IN ?)", r.user.ID, slices.Collect(maps.Keys(r.teams))).Find(&records).Error
	return records, err
}

func (r reader) see(record models.SavedSearch) (seen Search, visible bool) {
	seen = Search{
		ID: record.ID, Name: record.Name, SearchDefinition: record.Definition, UpdatedAt: record.UpdatedAt,
		Author: record.Author.Email, Mine: record.AuthorID == r.user.ID,
	}
	if seen.MayChange = seen.Mine; record.TeamID != nil {
		team := r.teams[*record.TeamID]
		seen.Team, seen.MayChange = team.name, seen.Mine || team.mayEdit
	}
	if record.AllTables {
		seen.Tables = []string{search.AllTables}
	}
	for _, table := range record.Tables {
		name, readable := r.tables[table.TableID]
		if !readable { // the query and the name would tell of that table too
			return Search{}, false
		}
		seen.Tables = append(seen.Tables, name)
	}
	slices.Sort(seen.Tables)
	return seen, len(seen.Tables) > 0
}

func (r reader) list(db *gorm.DB) (list []Search, err error) {
	records, err := r.records(db)
	for _, record := range records {
		if seen, visible := r.see(record); visible {
			list = append(list, seen)
		}
	}
	slices.SortFunc(list, func(a, b Search) int {
		return cmp.Or(cmp.Compare(foldName(a.Team), foldName(b.Team)), cmp.Compare(foldName(a.Name), foldName(b.Name)), cmp.Compare(a.ID, b.ID))
	})
	return list, err
}

func (r reader) toChange(tx *gorm.DB, id int64) (models.SavedSearch, error) {
	records, err := r.records(tx.Where("id = ?", id))
	if err != nil {
		return models.SavedSearch{}, err
	}
	for _, record := range records {
		if seen, visible := r.see(record); visible && seen.MayChange {
			return record, nil
		} else if visible {
			return record, fault.New(fault.Forbidden,
				"Only its author, or an editor of team %q, can change this search. Save a copy of your own instead.", seen.Team)
		}
	}
	return models.SavedSearch{}, NotFound()
}

// NotFound is the answer for a search that does not exist, or that the caller may not know of.
func NotFound() error {
	return fault.New(fault.NotFound, "There is no such saved search. It may have been deleted, or you may no longer read its tables.")
}

func foldName(name string) string { return strings.ToLower(name) }

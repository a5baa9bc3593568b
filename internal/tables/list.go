package tables

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const (
	// The engine looks at every part of a table to give its size. A list of more tables than this takes them from the last Measure.
	mostMeasuredAtOnce = 100
	// measureLifetime outlasts a few missed runs of Measure, which is due each minute.
	measureLifetime = 3 * time.Minute
)

type measurement struct {
	at    time.Time
	sizes map[int64]*Size
}

// List returns the tables that who may read, by name.
func (s *Service) List(ctx context.Context, who access.Principal) ([]Table, error) {
	grants, err := s.access.Readable(ctx, who)
	if err != nil {
		return nil, err
	}
	return s.describe(ctx, grants...)
}

// Names is List with only each table's Name, Team and Role, which costs next to nothing.
func (s *Service) Names(ctx context.Context, who access.Principal) ([]Table, error) {
	grants, err := s.access.Readable(ctx, who)
	named := make([]Table, len(grants))
	for i, grant := range grants {
		named[i] = nameOf(grant)
	}
	return named, err
}

// OfTeam returns the tables of a team that who belongs to, by name.
func (s *Service) OfTeam(ctx context.Context, who access.Principal, teamName string) ([]Table, error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Read, teamName)
	if err != nil {
		return nil, err
	}
	grants, err := s.access.Readable(ctx, who)
	if err != nil {
		return nil, err
	}
	return s.describe(ctx, slices.DeleteFunc(grants, func(grant access.Grant) bool { return grant.TeamID() != team.ID })...)
}

// Measure notes the size of every table, if there are enough of them for a list to need that.
func (s *Service) Measure(ctx context.Context, now time.Time) error {
	var ids []int64
	if err := s.meta.Read(ctx).Model(&models.Table{}).Pluck("id", &ids).Error; err != nil || len(ids) <= mostMeasuredAtOnce {
		return err
	}
	outlines, err := s.catalog.Outlines(ctx, ids)
	if err != nil {
		return err
	}
	sizes, err := s.sizes(ctx, slices.Collect(maps.Values(outlines)))
	if err == nil && sizes != nil {
		s.measured.Store(&measurement{now, sizes})
	}
	return err
}

func nameOf(grant access.Grant) Table {
	return Table{id: grant.TableID(), Name: grant.TableName(), Team: grant.TeamName(), Role: grant.Role()}
}

// describe leaves out a table that was deleted since its Grant was made.
func (s *Service) describe(ctx context.Context, grants ...access.Grant) ([]Table, error) {
	ids := make([]int64, len(grants))
	for i, grant := range grants {
		ids[i] = grant.TableID()
	}
	outlines, err := s.catalog.Outlines(ctx, ids)
	if err != nil {
		return nil, err
	}
	described := make([]Table, 0, len(grants))
	var own []*catalog.Table
	for _, grant := range grants {
		table, exists := outlines[grant.TableID()]
		if !exists {
			continue
		}
		shown := nameOf(grant)
		shown.CreatedAt, shown.RetentionDays, shown.TimeZone = table.CreatedAt, table.Settings.RetentionDays, table.Settings.TimeZone
		// The rest names fields and domains, and counts lines, that a share may hide.
		if grant.Role() != "" {
			shown.TableSettings, shown.Schema, own = table.Settings, table.Current().Schema, append(own, table)
			shown.SampleAbove = cmp.Or(shown.SampleAbove, models.UsualSampleAbove)
			if len(shown.SearchFields) == 0 {
				shown.SearchFields = syntax.DefaultSearchFields()
			}
		}
		described = append(described, shown)
	}
	sizes, err := s.listedSizes(ctx, own)
	for i := range described {
		described[i].Size = sizes[described[i].id]
	}
	return described, err
}

// listedSizes asks the engine only about the tables that are newer than the last Measure, if the list is long.
func (s *Service) listedSizes(ctx context.Context, tables []*catalog.Table) (map[int64]*Size, error) {
	known, last := map[int64]*Size{}, s.measured.Load()
	if len(tables) > mostMeasuredAtOnce && last != nil && s.now().Sub(last.at) < measureLifetime {
		tables = slices.DeleteFunc(tables, func(table *catalog.Table) bool {
			known[table.ID] = last.sizes[table.ID]
			return known[table.ID] != nil
		})
	}
	sizes, err := s.sizes(ctx, tables)
	maps.Copy(known, sizes)
	return known, err
}

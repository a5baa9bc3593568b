// Package tables holds the use cases that create, change, list and delete log tables.
package tables

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// DefaultRetentionDays is how long a new table keeps its lines.
const DefaultRetentionDays = 30

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Gateway *gateway.Gateway
	Now     func() time.Time
}

// Service manages tables for those who may.
type Service struct {
	meta    *metadb.DB
	access  *access.Control
	catalog *catalog.Catalog
	gateway *gateway.Gateway
	now     func() time.Time
}

// New returns a Service.
func New(cfg Config) *Service {
	return &Service{meta: cfg.Meta, access: cfg.Access, catalog: cfg.Catalog, gateway: cfg.Gateway, now: cfg.Now}
}

// List returns the tables that who may read, by name.
func (s *Service) List(ctx context.Context, who access.Principal) ([]Table, error) {
	grants, err := s.access.Readable(ctx, who)
	if err != nil {
		return nil, err
	}
	return s.describe(ctx, grants...)
}

// Get returns one table.
func (s *Service) Get(ctx context.Context, who access.Principal, name string) (Table, error) {
	grant, err := s.access.Authorize(ctx, who, access.Read, name)
	if err != nil {
		return Table{}, err
	}
	described, err := s.describe(ctx, grant)
	if err != nil {
		return Table{}, err
	}
	if len(described) == 0 {
		return Table{}, fault.New(fault.NotFound, "The table has just been deleted.")
	}
	return described[0], nil
}

// Create makes a table. A name and a team are enough, and give the tuned layout.
func (s *Service) Create(ctx context.Context, who access.Principal, req Request) (Table, error) {
	if req.Team == "" {
		return Table{}, fault.InField("team", "Name the team that will own the table.")
	}
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, req.Team)
	if err != nil {
		return Table{}, err
	}
	wanted, err := req.definition()
	if err != nil {
		return Table{}, err
	}
	event := audit.Event{By: who, TeamID: team.ID, Action: "table.create", Target: req.Name, Detail: strings.Join(differences(defaults(), wanted), "; ")}
	if err := s.catalog.Create(ctx, models.Table{Name: req.Name, TeamID: team.ID, Settings: wanted.Settings}, wanted.Schema, event.Record); err != nil {
		return Table{}, err
	}
	return s.Get(ctx, who, req.Name)
}

// Update changes what req sets. New columns, order or indexes apply to the lines that come after.
func (s *Service) Update(ctx context.Context, who access.Principal, name string, req Request) (Table, error) {
	grant, err := s.authorizeUpdate(ctx, who, name, req)
	if err != nil {
		return Table{}, err
	}
	err = s.catalog.Update(ctx, grant.TableID(), func(before catalog.Definition) (catalog.Definition, catalog.Note, error) {
		after, err := req.apply(before)
		if changes := differences(before, after); len(changes) > 0 {
			return after, note(who, grant, "table.change", strings.Join(changes, "; ")), err
		}
		return after, func(*gorm.DB) error { return nil }, err
	})
	if err != nil {
		return Table{}, err
	}
	return s.Get(ctx, who, name)
}

func (s *Service) authorizeUpdate(ctx context.Context, who access.Principal, name string, req Request) (access.Grant, error) {
	grant, err := s.access.Authorize(ctx, who, access.Manage, name)
	switch {
	case err != nil:
	case req.Name != "" && req.Name != grant.TableName():
		err = fault.InField("name", "A table cannot be renamed, because senders know it by its name.")
	case req.Team != "" && !strings.EqualFold(req.Team, grant.TeamName()):
		err = fault.InField("team", "This call does not move a table to another team. Hand it over on its Sharing page.")
	}
	return grant, err
}

// Delete removes a table with its lines and its tokens.
func (s *Service) Delete(ctx context.Context, who access.Principal, name string) error {
	grant, err := s.access.Authorize(ctx, who, access.Manage, name)
	if err != nil {
		return err
	}
	return s.catalog.Delete(ctx, grant.TableID(), note(who, grant, "table.delete", ""))
}

func note(who access.Principal, grant access.Grant, action, detail string) catalog.Note {
	return audit.Event{By: who, TeamID: grant.TeamID(), Action: action, Target: grant.TableName(), Detail: detail}.Record
}

// describe leaves out a table that was deleted since its Grant was made.
func (s *Service) describe(ctx context.Context, grants ...access.Grant) ([]Table, error) {
	described := make([]Table, 0, len(grants))
	var own []*catalog.Table
	sizes := map[int64]*Size{}
	for _, grant := range grants {
		table, err := s.catalog.Table(ctx, grant.TableID())
		if fault.Is(err, fault.NotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		shown := Table{Name: table.Name, Team: grant.TeamName(), Role: grant.Role(), CreatedAt: table.CreatedAt}
		shown.RetentionDays, shown.TimeZone = table.Settings.RetentionDays, table.Settings.TimeZone
		// The rest names fields and domains, and counts lines, that a share may hide.
		if grant.Role() != "" {
			shown.TableSettings, shown.Schema, shown.Size = table.Settings, table.Current().Schema, &Size{}
			if len(shown.SearchFields) == 0 {
				shown.SearchFields = syntax.DefaultSearchFields()
			}
			own, sizes[table.ID] = append(own, table), shown.Size
		}
		described = append(described, shown)
	}
	partitions, err := s.catalog.Partitions(ctx, own...)
	if fault.Is(err, fault.Busy) {
		for i := range described {
			described[i].Size = nil
		}
		return described, nil
	}
	for id, size := range sizes {
		for _, partition := range partitions[id] {
			size.add(partition)
		}
	}
	return described, err
}

func defaults() catalog.Definition {
	return catalog.Definition{
		Settings: models.TableSettings{RetentionDays: DefaultRetentionDays, DomainRetentionDays: map[string]int{}, CoreKeys: map[string][]string{}},
		Schema:   models.Schema{Columns: []models.Column{}, OrderBy: []string{record.Timestamp}, Indexes: []models.Index{}},
	}
}

// definition is a new table's.
func (req Request) definition() (catalog.Definition, error) {
	if err := checkName(req.Name); err != nil {
		return catalog.Definition{}, err
	}
	return req.apply(defaults())
}

// Package tables holds the use cases that create, change, list and delete log tables.
package tables

import (
	"context"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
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
	Now     func() time.Time
}

// Service manages tables for those who may.
type Service struct {
	meta    *metadb.DB
	access  *access.Control
	catalog *catalog.Catalog
	now     func() time.Time
}

// New returns a Service.
func New(cfg Config) *Service {
	return &Service{meta: cfg.Meta, access: cfg.Access, catalog: cfg.Catalog, now: cfg.Now}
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
	settings, schema, err := req.definition()
	if err != nil {
		return Table{}, err
	}
	if err := s.catalog.Create(ctx, models.Table{Name: req.Name, TeamID: team.ID, Settings: settings}, schema); err != nil {
		return Table{}, err
	}
	return s.Get(ctx, who, req.Name)
}

// Preview returns the statement that Create would run.
func (s *Service) Preview(ctx context.Context, who access.Principal, req Request) (string, error) {
	if _, err := s.access.AuthorizeUser(ctx, who); err != nil {
		return "", err
	}
	_, schema, err := req.definition()
	if err != nil {
		return "", err
	}
	return catalog.PreviewDDL(req.Name, schema), nil
}

// Update changes what req sets. New columns, order or indexes apply to the lines that come after.
func (s *Service) Update(ctx context.Context, who access.Principal, name string, req Request) (Table, error) {
	grant, err := s.access.Authorize(ctx, who, access.Manage, name)
	if err != nil {
		return Table{}, err
	}
	if req.Name != "" && req.Name != grant.TableName() {
		return Table{}, fault.InField("name", "A table cannot be renamed, because senders know it by its name.")
	}
	if req.Team != "" && !strings.EqualFold(req.Team, grant.TeamName()) {
		return Table{}, fault.InField("team", "A table cannot be moved to another team.")
	}
	if err := s.catalog.Update(ctx, grant.TableID(), req.apply); err != nil {
		return Table{}, err
	}
	return s.Get(ctx, who, name)
}

// Delete removes a table with its lines and its tokens.
func (s *Service) Delete(ctx context.Context, who access.Principal, name string) error {
	grant, err := s.access.Authorize(ctx, who, access.Manage, name)
	if err != nil {
		return err
	}
	return s.catalog.Delete(ctx, grant.TableID())
}

// describe leaves out a table that was deleted since its Grant was made.
func (s *Service) describe(ctx context.Context, grants ...access.Grant) ([]Table, error) {
	described := make([]Table, 0, len(grants))
	var stored []*catalog.Table
	for _, grant := range grants {
		table, err := s.catalog.Table(ctx, grant.TableID())
		if fault.Is(err, fault.NotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		shown := Table{
			Name: table.Name, Team: grant.TeamName(), Role: grant.Role(), CreatedAt: table.CreatedAt,
			TableSettings: table.Settings, Schema: table.Current().Schema,
		}
		if len(shown.SearchFields) == 0 {
			shown.SearchFields = syntax.DefaultSearchFields()
		}
		stored, described = append(stored, table), append(described, shown)
	}
	partitions, err := s.catalog.Partitions(ctx, stored...)
	if fault.Is(err, fault.Busy) {
		return described, nil
	}
	for i, table := range stored {
		size := &Size{}
		for _, partition := range partitions[table.ID] {
			size.Lines += partition.Lines
			size.DiskBytes += partition.DiskBytes
			size.RawBytes += partition.RawBytes
		}
		described[i].Size = size
	}
	return described, err
}

// definition is a new table's.
func (req Request) definition() (models.TableSettings, models.Schema, error) {
	settings := models.TableSettings{RetentionDays: DefaultRetentionDays, DomainRetentionDays: map[string]int{}, CoreKeys: map[string][]string{}}
	schema := models.Schema{Columns: []models.Column{}, OrderBy: []string{record.Timestamp}, Indexes: []models.Index{}}
	err := checkName(req.Name)
	if err == nil {
		err = req.apply(&settings, &schema)
	}
	return settings, schema, err
}

// Package tables holds the use cases that create, change, list, drop and restore log tables.
package tables

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/sharing"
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
	Cost    *cost.Service
	Sharing *sharing.Service
	Now     func() time.Time
}

// Service manages tables for those who may.
type Service struct {
	meta    *metadb.DB
	access  *access.Control
	catalog *catalog.Catalog
	gateway *gateway.Gateway
	cost    *cost.Service
	sharing *sharing.Service
	now     func() time.Time
	// measured holds the sizes for long lists.
	measured atomic.Pointer[measurement]
}

// New returns a Service.
func New(cfg Config) *Service {
	return &Service{meta: cfg.Meta, access: cfg.Access, catalog: cfg.Catalog, gateway: cfg.Gateway, cost: cfg.Cost, sharing: cfg.Sharing, now: cfg.Now}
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

// CheckNew fails where Create would, and creates nothing.
func (s *Service) CheckNew(ctx context.Context, who access.Principal, req Request) error {
	if _, _, err := s.authorizeCreate(ctx, who, req); err != nil {
		return err
	}
	return s.catalog.CheckFree(ctx, req.Name)
}

func (s *Service) authorizeCreate(ctx context.Context, who access.Principal, req Request) (team models.Team, wanted catalog.Definition, err error) {
	if req.Team == "" {
		return team, wanted, fault.InField("team", "Name the team that will own the table.")
	}
	if team, err = s.access.AuthorizeTeam(ctx, who, access.Manage, req.Team); err == nil {
		wanted, err = req.definition()
	}
	return team, wanted, err
}

// Create makes a table. A name and a team are enough, and give the tuned layout.
func (s *Service) Create(ctx context.Context, who access.Principal, req Request) (Table, error) {
	team, wanted, err := s.authorizeCreate(ctx, who, req)
	if err != nil {
		return Table{}, err
	}
	event := audit.Event{By: who, TeamID: team.ID, Action: "table.create", Target: req.Name, Detail: strings.Join(differences(defaults(), wanted), "; ")}
	if err := s.catalog.Create(ctx, models.Table{Name: req.Name, TeamID: team.ID, Settings: wanted.Settings, CreatedAt: s.now().UTC()}, wanted.Schema, event.Record); err != nil {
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
	if err == nil && req.moves(grant) {
		_, err = s.sharing.HandOver(ctx, who, name, sharing.HandoverRequest{Team: req.Team})
	}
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
	case req.moves(grant):
		if _, refusal := s.access.AuthorizeTeam(ctx, who, access.Manage, req.Team); refusal != nil {
			err = fault.InField("team", "This call moves a table only to a team that you own. Offer it to another on its Sharing page, or with PUT /tables/%s/handover.", name)
		}
	}
	return grant, err
}

func (req Request) moves(table access.Grant) bool {
	return req.Team != "" && !strings.EqualFold(req.Team, table.TeamName())
}

func note(who access.Principal, grant access.Grant, action, detail string) catalog.Note {
	return audit.Event{By: who, TeamID: grant.TeamID(), Action: action, Target: grant.TableName(), Detail: detail}.Record
}

// sizes are by table id. There are none while the engine is away.
func (s *Service) sizes(ctx context.Context, tables []*catalog.Table) (map[int64]*Size, error) {
	partitions, err := s.catalog.Partitions(ctx, tables...)
	if fault.Is(err, fault.Busy) {
		return nil, nil
	}
	sizes := map[int64]*Size{}
	for _, table := range tables {
		sizes[table.ID] = &Size{}
		for _, partition := range partitions[table.ID] {
			sizes[table.ID].add(partition)
		}
	}
	return sizes, err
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

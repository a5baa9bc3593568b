// Package lookups keeps teams' small keyed tables, such as hosts to owners.
//
// The records hold the newest version of each row. The engine has a copy, which is brought up to date
// before a read uses it. Only the members of a table's team, and its alert rules, can read it.
package lookups

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// The limits of a lookup table.
const (
	MaxRows    = 100_000
	MaxColumns = 64
	// MaxBytes bounds the keys and cells together.
	MaxBytes = 24 << 20
	// MaxBody bounds one request.
	MaxBody = 32 << 20

	maxCellBytes = 4096
	maxNameBytes = 200
	maxPerTeam   = 100
)

// Config is what a Service needs.
type Config struct {
	Meta   *metadb.DB
	Logs   *logdb.DB
	Access *access.Control
	Log    *slog.Logger
	Now    func() time.Time
}

// Service holds the package's use cases.
type Service struct {
	cfg    Config
	states sync.Map // lookup id to *state
	feeds  feeds
}

// state is what this process knows of one lookup table.
type state struct {
	// writing lets one write at a time compare its rows with the stored ones.
	writing sync.Mutex
	// copying guards copied, the revision that the engine has. It is nil until the first read.
	copying sync.Mutex
	copied  *int64
}

// New returns a Service, which reads no topic until it is started.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

func (s *Service) stateOf(id int64) *state {
	known, _ := s.states.LoadOrStore(id, &state{})
	return known.(*state)
}

// Lookup is a table as users see it.
type Lookup struct {
	Team string `json:"team"`
	Settings
	Columns   []string  `json:"columns"`
	Rows      int       `json:"rows"`
	ChangedAt time.Time `json:"changed_at"`
	// Problem is why the topic is not being read. Rejected counts its messages that were no rows, and Rejection is the last one's reason.
	Problem   string `json:"problem,omitempty"`
	Rejected  int    `json:"rejected,omitempty"`
	Rejection string `json:"rejection,omitempty"`
}

func (s *Service) describe(table models.Lookup) Lookup {
	return Lookup{
		Team: table.Team.Name, Settings: Settings{table.Name, table.KeyColumn, table.VersionColumn, table.Field, table.Broker, table.Topic},
		Columns: append([]string{}, table.Columns...), Rows: table.LiveRows, ChangedAt: table.ChangedAt,
		Problem: s.feeds.problemOf(table.ID), Rejected: table.Progress.Rejected, Rejection: table.Progress.Reason,
	}
}

// find says the same of another team's table as of one that does not exist.
func (s *Service) find(ctx context.Context, who access.Principal, action access.Action, name string) (models.Lookup, error) {
	var table models.Lookup
	if err := s.cfg.Meta.Read(ctx).Joins("Team").Limit(1).Find(&table, "lookups.name = ?", name).Error; err != nil {
		return models.Lookup{}, err
	}
	// What runs in a team's name has no role, and may only read.
	if table.ID != 0 && action == access.Read && who == access.Team(table.TeamID) {
		return table, nil
	}
	_, err := s.cfg.Access.AuthorizeTeam(ctx, who, action, table.Team.Name)
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.SignedOut) && who.UserID() == 0 {
		err = fault.New(fault.NotFound, "None of your teams has a lookup table %.100q.", name)
	}
	if err != nil {
		return models.Lookup{}, err
	}
	return table, nil
}

// List returns a team's lookup tables, by name.
func (s *Service) List(ctx context.Context, who access.Principal, team string) ([]Lookup, error) {
	found, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Read, team)
	if err != nil {
		return nil, err
	}
	var tables []models.Lookup
	err = s.cfg.Meta.Read(ctx).Joins("Team").Order("lookups.name").Find(&tables, "team_id = ?", found.ID).Error
	list := make([]Lookup, len(tables))
	for i, table := range tables {
		list[i] = s.describe(table)
	}
	return list, err
}

// Get returns one.
func (s *Service) Get(ctx context.Context, who access.Principal, name string) (Lookup, error) {
	table, err := s.find(ctx, who, access.Read, name)
	return s.describe(table), err
}

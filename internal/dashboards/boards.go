package dashboards

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Spec is all that an editor says about a board.
type Spec struct {
	Name                   string `json:"name" yaml:"name"`
	Team                   string `json:"team" yaml:"-"`
	models.BoardDefinition `yaml:",inline"`
	// Version is the one that a change starts from.
	Version int `json:"version" yaml:"-"`
}

// Board is a board as one caller sees it.
type Board struct {
	// ID is 0 for a table's overview, which is not stored.
	ID int64 `json:"id"`
	Spec
	UpdatedBy string    `json:"updated_by,omitempty"` // an e-mail address
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	MayChange bool      `json:"may_change"`
}

// List returns the boards of a team or, with no team, of all the caller's, by team and name.
func (s *Service) List(ctx context.Context, who access.Principal, teamName string) ([]Board, error) {
	teams, err := s.cfg.Access.Teams(ctx, who)
	if err == nil && teamName != "" {
		teams = make([]access.TeamRole, 1)
		teams[0], err = s.cfg.Access.AuthorizeTeamRole(ctx, who, access.Read, teamName)
	}
	if err != nil {
		return nil, err
	}
	boards := []Board{}
	for some := range slices.Chunk(teams, 1000) { // SQLite bounds a statement's values
		ids := make([]int64, len(some))
		for i, team := range some {
			ids[i] = team.ID
		}
		var records []models.Board
		if err := withPeople(s.cfg.Meta.Read(ctx)).Order("lower(Team.name), lower(boards.name)").Find(&records, "boards.team_id IN ?", ids).Error; err != nil {
			return nil, err
		}
		for _, record := range records {
			boards = append(boards, s.see(ctx, who, record))
		}
	}
	return boards, nil
}

// Get is for the members of the board's team.
func (s *Service) Get(ctx context.Context, who access.Principal, id int64) (Board, error) {
	record, err := s.find(ctx, who, access.Read, id)
	if err != nil {
		return Board{}, err
	}
	return s.see(ctx, who, record), nil
}

func withPeople(db *gorm.DB) *gorm.DB { return db.Joins("Team").Joins("Editor") }

func (s *Service) find(ctx context.Context, who access.Principal, action access.Action, id int64) (record models.Board, err error) {
	if _, err := s.cfg.Access.AuthorizeUser(ctx, who); err != nil {
		return record, err
	}
	if err := withPeople(s.cfg.Meta.Read(ctx)).Limit(1).Find(&record, "boards.id = ?", id).Error; err != nil {
		return record, err
	}
	if _, err = s.cfg.Access.AuthorizeTeam(ctx, who, action, record.Team.Name); record.ID == 0 || fault.Is(err, fault.NotFound) {
		return models.Board{}, NotFound()
	}
	return record, err
}

func (s *Service) see(ctx context.Context, who access.Principal, record models.Board) Board {
	_, refusal := s.cfg.Access.AuthorizeTeam(ctx, who, access.Write, record.Team.Name)
	return Board{
		ID: record.ID, Spec: Spec{Name: record.Name, Team: record.Team.Name, BoardDefinition: record.Definition, Version: record.Version},
		UpdatedBy: record.Editor.Email, UpdatedAt: record.UpdatedAt, MayChange: refusal == nil,
	}
}

// NotFound is the answer for a board that does not exist, or that the caller may not know of.
func NotFound() error {
	return fault.New(fault.NotFound, "There is no such board. It may have been deleted, or belong to a team that you are not in.")
}

// Path is the address of the board's page.
func (b Board) Path() string {
	if b.ID == 0 {
		return "/tables/" + url.PathEscape(b.Table) + "/board"
	}
	return fmt.Sprint("/boards/", b.ID)
}

// Panel finds one by its id.
func (s Spec) Panel(id string) (models.Panel, error) {
	at, err := s.placeOf(id)
	if err != nil {
		return models.Panel{}, err
	}
	return s.Panels[at], nil
}

func (s Spec) placeOf(id string) (int, error) {
	at := slices.IndexFunc(s.Panels, func(panel models.Panel) bool { return panel.ID == id })
	if at < 0 {
		return at, noPanel(id)
	}
	return at, nil
}

func noPanel(id string) error {
	return fault.New(fault.NotFound, "The board has no panel %.40q. Someone may have removed it.", id)
}

// Tables are those that the board names, in order.
func (s Spec) Tables() []string {
	names := []string{s.Table}
	for _, panel := range s.Panels {
		names = append(names, panel.Table)
	}
	for _, variable := range s.Variables {
		names = append(names, variable.Table)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.TrimSpace(name) == "" })
}

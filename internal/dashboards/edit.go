package dashboards

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxBoards = 1000

// Create makes a board. It is for a team's editors. A name that the team already uses is a Conflict in the field "name".
func (s *Service) Create(ctx context.Context, who access.Principal, spec Spec) (Board, error) {
	if spec.Team == "" {
		return Board{}, fault.InField("team", "Name the team that the board belongs to.")
	}
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Write, spec.Team)
	if err != nil {
		return Board{}, err
	}
	return s.save(ctx, who, "board.create", models.Board{TeamID: team.ID}, spec, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&models.Board{}).Where("team_id = ?", team.ID).Count(&count).Error; err != nil || count < maxBoards {
			return err
		}
		return fault.New(fault.Conflict, "The team has %d boards, which is the limit. Delete one first.", maxBoards)
	})
}

// Update gives a board another Spec, provided that nobody has changed it since the Spec's version.
func (s *Service) Update(ctx context.Context, who access.Principal, id int64, spec Spec) (Board, error) {
	record, err := s.find(ctx, who, access.Write, id)
	switch {
	case err != nil:
		return Board{}, err
	case spec.Team != "" && !strings.EqualFold(spec.Team, record.Team.Name):
		return Board{}, fault.InField("team", "A board stays with its team. Make a copy in the other.")
	case spec.Version == 0:
		return Board{}, fault.InField("version", "Give the version of the board that you read, so that your change cannot undo someone else's.")
	}
	return s.save(ctx, who, "board.update", record, spec, func(tx *gorm.DB) error {
		var present models.Board
		switch err := withPeople(tx).Limit(1).Find(&present, "boards.id = ?", id).Error; {
		case err != nil:
			return err
		case present.ID == 0:
			return NotFound()
		case present.Version != spec.Version || present.Version != record.Version:
			return changedBy(present.Editor.Email, "board")
		}
		return nil
	})
}

func changedBy(editor, what string) error {
	changed := fault.New(fault.Conflict, "This %s has changed since you opened it, and %s edited the board last. Your change was not saved.", what, editor)
	changed.Field = "version"
	return changed
}

// save stores spec in record if allow agrees, in one transaction.
func (s *Service) save(ctx context.Context, who access.Principal, action string, record models.Board, spec Spec, allow func(*gorm.DB) error) (Board, error) {
	spec = Complete(spec)
	if err := Check(spec, s.cfg.Now()); err != nil {
		return Board{}, err
	}
	known := Spec{BoardDefinition: record.Definition}.Tables()
	for _, table := range spec.Tables() {
		// A board whose table has gone can still be edited.
		if _, err := s.cfg.Access.Authorize(ctx, who, access.Read, table); err != nil && !slices.Contains(known, table) {
			return Board{}, err
		}
	}
	record.Name, record.Definition, record.Version = spec.Name, spec.BoardDefinition, record.Version+1
	record.EditorID, record.UpdatedAt = who.UserID(), s.cfg.Now().UTC()
	err := s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := allow(tx); err != nil {
			return err
		}
		err := tx.Omit(clause.Associations).Save(&record).Error
		if errors.Is(err, gorm.ErrDuplicatedKey) {
			taken := fault.New(fault.Conflict, "The team already has a board named %q. Choose another name, or edit that one.", spec.Name)
			taken.Field = "name"
			return taken
		}
		if err != nil {
			return err
		}
		return audit.Event{By: who, TeamID: record.TeamID, Action: action, Target: spec.Name, Detail: english.Plural(len(spec.Panels), "panel", "")}.Record(tx)
	})
	if err != nil {
		return Board{}, err
	}
	return s.Get(ctx, who, record.ID)
}

// Delete is for the team's editors.
func (s *Service) Delete(ctx context.Context, who access.Principal, id int64) error {
	record, err := s.find(ctx, who, access.Write, id)
	if err != nil {
		return err
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if deleted := tx.Delete(&models.Board{}, id); deleted.RowsAffected == 0 {
			return errors.Join(deleted.Error, NotFound())
		}
		return audit.Event{By: who, TeamID: record.TeamID, Action: "board.delete", Target: record.Name}.Record(tx)
	})
}

// Check is the package's Check, at the present time.
func (s *Service) Check(spec Spec) error { return Check(spec, s.cfg.Now()) }

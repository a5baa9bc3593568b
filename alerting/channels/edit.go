package channels

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxChannels = 500

// Create makes a channel. It is for a team's editors, as are Update and Delete.
func (s *Service) Create(ctx context.Context, who access.Principal, teamName string, req Request) (created Channel, err error) {
	err = s.edit(ctx, who, teamName, func(tx *gorm.DB, team models.Team) error {
		var count int64
		if err := tx.Model(&models.Channel{}).Where("team_id = ?", team.ID).Count(&count).Error; err != nil {
			return err
		}
		if count >= maxChannels {
			return fault.New(fault.Conflict, "This team has %d channels, which is the limit. Delete one first.", maxChannels)
		}
		record := models.Channel{TeamID: team.ID, CreatedAt: s.cfg.Now().UTC()}
		if created, _, err = s.store(tx, team, &record, req); err != nil {
			return err
		}
		return audit.Event{By: who, TeamID: team.ID, Action: "channel.create", Target: record.Name, Detail: record.Type}.Record(tx)
	})
	return created, err
}

// Update changes what req names. What is waiting is tried at once, with the new settings.
func (s *Service) Update(ctx context.Context, who access.Principal, teamName, name string, req Request) (updated Channel, err error) {
	err = s.edit(ctx, who, teamName, func(tx *gorm.DB, team models.Team) error {
		record, err := find(tx, team, name)
		if err != nil {
			return err
		}
		var changed []string
		if updated, changed, err = s.store(tx, team, &record, req); err != nil || len(changed) == 0 {
			return err
		}
		// How far a message had come says nothing about another receiver.
		moved := slices.ContainsFunc(changed, func(setting string) bool { return setting == "url" || setting == "secret" || setting == "to" })
		err = tx.Exec("UPDATE deliveries SET due_at = ?, progress = CASE WHEN ? THEN 0 ELSE progress END WHERE channel_id = ? AND due_at IS NOT NULL",
			s.cfg.Now().UnixMilli(), moved, record.ID).Error
		if err != nil {
			return err
		}
		return audit.Event{By: who, TeamID: team.ID, Action: "channel.update", Target: name, Detail: "changed " + strings.Join(changed, ", ")}.Record(tx)
	})
	s.Wake()
	return updated, err
}

// Preview checks req for a new channel, or for the one with its name, and names the settings that it would change. It passes over the fallback.
func (s *Service) Preview(ctx context.Context, who access.Principal, teamName string, req Request) (changed []string, err error) {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Write, teamName)
	if err != nil {
		return nil, err
	}
	record, err := find(s.db.Read(ctx), team, valueOf(req.Name))
	if err != nil && !fault.Is(err, fault.NotFound) {
		return nil, err
	}
	return s.apply(req, &record)
}

// Delete removes a channel that no rule uses, with its log and whatever is still waiting for it.
func (s *Service) Delete(ctx context.Context, who access.Principal, teamName, name string) error {
	return s.edit(ctx, who, teamName, func(tx *gorm.DB, team models.Team) error {
		record, err := find(tx, team, name)
		if err != nil {
			return err
		}
		if err := s.releaseFallbacks(tx, record); err != nil {
			return err
		}
		if err = tx.Delete(&record).Error; errors.Is(err, gorm.ErrForeignKeyViolated) {
			return fault.New(fault.Conflict, "Alert rules still use the channel %q. Take it out of them first.", record.Name)
		} else if err != nil {
			return err
		}
		return audit.Event{By: who, TeamID: team.ID, Action: "channel.delete", Target: record.Name, Detail: record.Type}.Record(tx)
	})
}

func (s *Service) edit(ctx context.Context, who access.Principal, teamName string, change func(*gorm.DB, models.Team) error) error {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Write, teamName)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error { return change(tx, team) })
}

func (s *Service) store(tx *gorm.DB, team models.Team, record *models.Channel, req Request) (stored Channel, changed []string, err error) {
	if changed, err = s.apply(req, record); err != nil {
		return stored, nil, err
	}
	if req.Fallback != nil {
		before := record.FallbackID
		if record.FallbackID, err = fallbackNamed(tx, team, *record, *req.Fallback); err != nil {
			return stored, nil, err
		}
		if valueOf(before) != valueOf(record.FallbackID) {
			changed = append(changed, "fallback")
		}
	}
	if err = tx.Save(record).Error; errors.Is(err, gorm.ErrDuplicatedKey) {
		taken := fault.New(fault.Conflict, "Team %q already has a channel named %q. Choose another name.", team.Name, record.Name)
		taken.Field = "name"
		return stored, nil, taken
	} else if err != nil {
		return stored, nil, err
	}
	stored, err = get(tx, team, record.Name)
	return stored, changed, err
}

func fallbackNamed(tx *gorm.DB, team models.Team, of models.Channel, name string) (*int64, error) {
	if name == "" {
		return nil, nil
	}
	fallback, err := find(tx, team, name)
	switch {
	case SameName(name, of.Name) || err == nil && fallback.ID == of.ID:
		return nil, fault.InField("fallback", "A channel cannot be its own fallback. Choose another, or none.")
	case fault.Is(err, fault.NotFound):
		return nil, fault.InField("fallback", "Team %q has no channel %.100q to fall back on. Create that one first.", team.Name, name)
	}
	return &fallback.ID, err
}

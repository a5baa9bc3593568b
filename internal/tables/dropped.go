package tables

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// RestoreDays is how long a dropped table can be restored.
const RestoreDays = 7

// Dropped is a table that waits to be restored or purged. Its name may be another's by now.
type Dropped struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Team      string    `json:"team"`
	DroppedAt time.Time `json:"dropped_at"`
	DroppedBy string    `json:"dropped_by"`
	PurgeAt   time.Time `json:"purge_at"`
	// Size is nil while the engine is away.
	Size *Size `json:"size"`

	teamID int64
}

// RestoreRequest may give a restored table another name than it had.
type RestoreRequest struct {
	Name string `json:"name" form:"name"`
}

// Delete drops a table: nobody can read it or send to it, and its name is free.
func (s *Service) Delete(ctx context.Context, who access.Principal, name string) error {
	grant, err := s.access.Authorize(ctx, who, access.Manage, name)
	if err != nil {
		return err
	}
	user, err := s.access.AuthorizeUser(ctx, who)
	if err != nil {
		return err
	}
	return s.catalog.Drop(ctx, grant.TableID(), user.Email, s.now(), note(who, grant, "table.drop", "can be restored for "+days(RestoreDays)))
}

// ListDropped returns the dropped tables of the teams that who owns, newest first.
func (s *Service) ListDropped(ctx context.Context, who access.Principal) ([]Dropped, error) {
	list, err := s.restorable(ctx, who)
	if err != nil {
		return nil, err
	}
	var stored []*catalog.Table
	for _, dropped := range list {
		table, err := s.catalog.TableEvenIfDropped(ctx, dropped.ID)
		if err != nil {
			return nil, err
		}
		stored = append(stored, table)
	}
	sizes, err := s.sizes(ctx, stored)
	for i := range list {
		list[i].Size = sizes[list[i].ID]
	}
	return list, err
}

// Restore brings a dropped table back, with its lines, tokens and shares.
func (s *Service) Restore(ctx context.Context, who access.Principal, id int64, req RestoreRequest) (Table, error) {
	dropped, err := s.findDropped(ctx, who, id)
	if err != nil {
		return Table{}, err
	}
	name, detail := cmp.Or(req.Name, dropped.Name), ""
	if name != dropped.Name {
		detail = "as " + name
	}
	if err := checkName(name); err != nil {
		return Table{}, err
	}
	if err := s.catalog.Restore(ctx, id, name, dropped.note(who, "table.restore", detail)); err != nil {
		return Table{}, err
	}
	return s.Get(ctx, who, name)
}

// Purge deletes a dropped table for good, at once.
func (s *Service) Purge(ctx context.Context, who access.Principal, id int64) error {
	dropped, err := s.findDropped(ctx, who, id)
	if err != nil {
		return err
	}
	return s.purge(ctx, who, dropped, "")
}

func (s *Service) purge(ctx context.Context, who access.Principal, dropped Dropped, detail string) error {
	if err := s.cost.ForgetDomains(ctx, dropped.ID, nil); err != nil {
		return err
	}
	return s.catalog.Purge(ctx, dropped.ID, dropped.note(who, "table.purge", detail))
}

// PurgeOverdue deletes the dropped tables that can no longer be restored.
func (s *Service) PurgeOverdue(ctx context.Context, now time.Time) error {
	all, err := s.allDropped(ctx)
	for _, dropped := range all {
		if !now.Before(dropped.PurgeAt) {
			err = errors.Join(err, s.purge(ctx, access.Principal{}, dropped, days(RestoreDays)+" after it was dropped"))
		}
	}
	return err
}

func (d Dropped) note(who access.Principal, action, detail string) catalog.Note {
	return audit.Event{By: who, TeamID: d.teamID, Action: action, Target: d.Name, Detail: detail}.Record
}

func (s *Service) findDropped(ctx context.Context, who access.Principal, id int64) (Dropped, error) {
	list, err := s.restorable(ctx, who)
	if err != nil {
		return Dropped{}, err
	}
	if at := slices.IndexFunc(list, func(dropped Dropped) bool { return dropped.ID == id }); at >= 0 {
		return list[at], nil
	}
	return Dropped{}, fault.New(fault.NotFound, "No team that you own has such a dropped table. One is purged %s after it was dropped.", days(RestoreDays))
}

func (s *Service) restorable(ctx context.Context, who access.Principal) ([]Dropped, error) {
	if _, err := s.access.AuthorizeUser(ctx, who); err != nil {
		return nil, err
	}
	all, err := s.allDropped(ctx)
	var own []Dropped
	for _, dropped := range all {
		_, err := s.access.AuthorizeTeam(ctx, who, access.Manage, dropped.Team)
		if err != nil && !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.Forbidden) {
			return nil, err
		}
		if err == nil && s.now().Before(dropped.PurgeAt) {
			own = append(own, dropped)
		}
	}
	return own, err
}

func (s *Service) allDropped(ctx context.Context) ([]Dropped, error) {
	var stored []struct {
		models.Table
		TeamName string
	}
	err := s.meta.Read(ctx).Table("tables").Select("tables.*, teams.name AS team_name").Joins("JOIN teams ON teams.id = tables.team_id").
		Where("dropped_at IS NOT NULL").Order("dropped_at DESC").Find(&stored).Error
	all := make([]Dropped, len(stored))
	for i, table := range stored {
		at := table.DroppedAt.UTC()
		all[i] = Dropped{
			ID: table.ID, Name: table.OwnName(), Team: table.TeamName, teamID: table.TeamID,
			DroppedAt: at, DroppedBy: table.DroppedBy, PurgeAt: at.AddDate(0, 0, RestoreDays),
		}
	}
	return all, err
}

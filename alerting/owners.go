package alerting

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// TeamReading names the caller's team that a rule on a table would belong to: the table's own, or one that it is shared with.
// A team in which the caller may make rules goes first.
func (s *Service) TeamReading(ctx context.Context, who access.Principal, table string) (string, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, table)
	if err != nil {
		return "", err
	}
	var viewing string
	if grant.Role().Above(models.Viewer) {
		return grant.TeamName(), nil
	} else if grant.Role() != "" {
		viewing = grant.TeamName()
	}
	teams, err := s.cfg.Access.Teams(ctx, who)
	for _, team := range teams {
		if reads := s.reads(ctx, team.ID, table); reads && team.Role.Above(models.Viewer) {
			return team.Name, nil
		} else if reads {
			viewing = cmp.Or(viewing, team.Name)
		}
	}
	if viewing == "" && err == nil {
		err = fault.InField("table", "This table is shared with you alone, and a rule reads with its team's rights. Ask its owner to share it with your team.")
	}
	return viewing, err
}

func (s *Service) reads(ctx context.Context, teamID int64, table string) bool {
	_, err := s.cfg.Access.Authorize(ctx, access.Team(teamID), access.Read, table)
	return err == nil
}

// Readers counts the rules that read a table: its own team's, and those of the teams that it is shared with.
type Readers struct{ Own, Others int }

// ReadersOf is for the table's owners.
func (s *Service) ReadersOf(ctx context.Context, who access.Principal, table string) (readers Readers, err error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return readers, err
	}
	var teams []struct {
		TeamID int64
		Count  int
	}
	err = s.cfg.Meta.Read(ctx).Table("alert_rules").Select("team_id, count(*) AS count").
		Where("definition ->> 'table' = ?", grant.TableName()).Group("team_id").Scan(&teams).Error
	for _, team := range teams {
		if team.TeamID == grant.TeamID() {
			readers.Own = team.Count
		} else if s.reads(ctx, team.TeamID, table) {
			readers.Others += team.Count
		}
	}
	return readers, err
}

// LeftoverRules lists a team's rules whose authors have left it or are disabled. They go on working. It is for owners.
func (s *Service) LeftoverRules(ctx context.Context, who access.Principal, teamName string) ([]Rule, error) {
	team, err := s.cfg.Access.AuthorizeTeamRole(ctx, who, access.Manage, teamName)
	if err != nil {
		return nil, err
	}
	teams := map[int64]access.TeamRole{team.ID: team}
	left := s.cfg.Meta.Read(ctx).Where(`alert_rules.author_id IN (SELECT id FROM users
		WHERE disabled OR NOT admin AND id NOT IN (SELECT user_id FROM memberships WHERE team_id = ?))`, team.ID)
	return s.list(rulesOf(left, teams), teams)
}

// Adopt makes the caller answer for a rule in place of its author. It is for owners.
func (s *Service) Adopt(ctx context.Context, who access.Principal, id int64) error {
	rule, err := s.find(ctx, who, access.Manage, id)
	if err != nil {
		return err
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return cmp.Or(
			tx.Exec("UPDATE alert_rules SET author_id = ? WHERE id = ?", who.UserID(), id).Error,
			audit.Event{By: who, TeamID: rule.TeamID, Action: "alert.adopt", Target: rule.Name}.Record(tx),
		)
	})
}

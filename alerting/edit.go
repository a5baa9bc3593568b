package alerting

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxRules, maxChannels = 5000, 20

const noChannelWarning = "The rule has no channel, so its alerts only show in the portal."

// Create makes a rule, whose first window is the next to end. It is for a team's editors.
func (s *Service) Create(ctx context.Context, who access.Principal, spec Spec) (Rule, error) {
	team, err := s.teamFor(ctx, who, access.Write, spec)
	if err != nil {
		return Rule{}, err
	}
	if err := Check(spec); err != nil {
		return Rule{}, err
	}
	d, err := s.draft(ctx, models.AlertRule{TeamID: team.ID, Team: team, AuthorID: who.UserID()}, spec)
	if err != nil {
		return Rule{}, err
	}
	return s.save(ctx, who, "alert.create", &d, spec.Channels, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&models.AlertRule{}).Where("team_id = ?", team.ID).Count(&count).Error; err != nil {
			return err
		}
		if count >= maxRules {
			return fault.New(fault.Conflict, "The team has %d alert rules, which is the limit. One rule can watch many groups.", maxRules)
		}
		d.watchFrom(s.cfg.Now().Unix())
		return nil
	})
}

// Update gives a rule another Spec. Its alerts go on, unless it is paused or its groups become others.
func (s *Service) Update(ctx context.Context, who access.Principal, id int64, spec Spec) (Rule, error) {
	rule, err := s.find(ctx, who, access.Write, id)
	if err != nil {
		return Rule{}, err
	}
	if spec.Team != "" && !strings.EqualFold(spec.Team, rule.Team.Name) {
		return Rule{}, fault.InField("team", "A rule stays with its team. Make a new one in the other.")
	}
	if err := Check(spec); err != nil {
		return Rule{}, err
	}
	d, err := s.draft(ctx, rule, spec)
	// A rule whose table has gone can still be paused.
	if err != nil && (!fault.Is(err, fault.NotFound) || !spec.Paused || d.Table != rule.Definition.Table) {
		return Rule{}, err
	}
	action := "alert.update"
	if spec.Paused != rule.Paused {
		action = map[bool]string{true: "alert.pause", false: "alert.resume"}[spec.Paused]
	}
	return s.save(ctx, who, action, &d, spec.Channels, func(tx *gorm.DB) error {
		var was models.AlertRule
		if err := tx.Joins("Team").Limit(1).Find(&was, "alert_rules.id = ?", id).Error; err != nil {
			return err
		}
		if was.Version != rule.Version || spec.Version != 0 && spec.Version != was.Version {
			return fault.New(fault.Conflict, "Someone has changed this rule since you opened it. Open it again, and repeat your change.")
		}
		return s.carryOver(tx, was, &d)
	})
}

// carryOver has an edited rule go on from where it stood.
func (s *Service) carryOver(tx *gorm.DB, was models.AlertRule, d *draft) error {
	now, old := s.cfg.Now().Unix(), was.Definition
	d.rule.WatchedSince, d.rule.EvaluatedTo = was.WatchedSince, was.EvaluatedTo
	d.rule.Failure, d.rule.Capped, d.rule.Held = was.Failure, was.Capped, was.Held
	if old.Every != d.Every || old.Delay != d.Delay {
		d.rule.EvaluatedTo = now - d.delay
	}
	switch {
	case d.rule.Paused:
		d.watchFrom(now)
		return s.endAlerts(tx, was, "The rule was paused.")
	case was.Paused || old.Table != d.Table || !slices.Equal(old.By, d.By):
		d.watchFrom(now)
		return s.endAlerts(tx, was, "The rule was changed to watch something else.")
	}
	return nil
}

func (d *draft) watchFrom(now int64) {
	d.rule.WatchedSince, d.rule.EvaluatedTo = now, now-d.delay
	d.rule.Failure, d.rule.Capped, d.rule.Held = "", false, false
}

// endAlerts resolves a rule's alerts, so that no channel is left with an open incident.
func (s *Service) endAlerts(tx *gorm.DB, rule models.AlertRule, reason string) error {
	now := s.cfg.Now()
	a, err := s.loadAnnouncer(tx, rule, now)
	if err != nil {
		return err
	}
	a.announce(a.endAll(now.Unix(), reason), now.Unix(), false)
	return a.store(tx, s.cfg.Channels)
}

// save stores a draft after prepare, in one transaction.
func (s *Service) save(ctx context.Context, who access.Principal, action string, d *draft, channels []string, prepare func(*gorm.DB) error) (Rule, error) {
	rule := &d.rule
	err := s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := prepare(tx); err != nil {
			return err
		}
		rule.Version, rule.UpdatedAt = rule.Version+1, s.cfg.Now().UTC()
		err := tx.Omit(clause.Associations).Save(rule).Error
		if errors.Is(err, gorm.ErrDuplicatedKey) {
			taken := fault.New(fault.Conflict, "The team already has a rule named %q. Choose another name, or edit that one.", rule.Name)
			taken.Field = "name"
			return taken
		}
		if err != nil {
			return err
		}
		return errors.Join(
			// Only now is the id known that places its grid.
			tx.Exec("UPDATE alert_rules SET due_at = ? WHERE id = ?", d.endAfter(rule.EvaluatedTo)+d.delay, rule.ID).Error,
			setChannels(tx, *rule, channels),
			audit.Event{By: who, TeamID: rule.TeamID, Action: action, Target: rule.Name, Detail: d.condition()}.Record(tx),
		)
	})
	if err != nil {
		return Rule{}, err
	}
	s.cfg.Channels.Wake()
	saved, err := s.Get(ctx, who, rule.ID)
	if saved.Warnings = d.warnings; len(channels) == 0 {
		saved.Warnings = append(saved.Warnings, noChannelWarning)
	}
	return saved, err
}

func checkChannelCount(names []string) error {
	if len(names) > maxChannels {
		return fault.InField("channels", "A rule notifies at most %d channels.", maxChannels)
	}
	return nil
}

func setChannels(tx *gorm.DB, rule models.AlertRule, names []string) error {
	if err := checkChannelCount(names); err != nil {
		return err
	}
	if err := tx.Delete(&models.AlertRuleChannel{}, "rule_id = ?", rule.ID).Error; err != nil {
		return err
	}
	for _, name := range names {
		added := tx.Exec("INSERT OR REPLACE INTO alert_rule_channels SELECT ?, id FROM channels WHERE team_id = ? AND lower(name) = lower(?)", rule.ID, rule.TeamID, name)
		if added.Error != nil {
			return added.Error
		}
		if added.RowsAffected == 0 {
			return fault.InField("channels", "Team %q has no channel %.100q. Check the name, or make the channel first.", rule.Team.Name, name)
		}
	}
	return nil
}

// Delete resolves a rule's alerts, and removes it with its history.
func (s *Service) Delete(ctx context.Context, who access.Principal, id int64) error {
	rule, err := s.find(ctx, who, access.Write, id)
	if err != nil {
		return err
	}
	defer s.cfg.Channels.Wake()
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if found := tx.Limit(1).Find(&rule, id); found.RowsAffected == 0 {
			return errors.Join(found.Error, noRule())
		}
		return errors.Join(
			s.endAlerts(tx, rule, "The rule was deleted."), tx.Delete(&models.AlertRule{}, id).Error,
			audit.Event{By: who, TeamID: rule.TeamID, Action: "alert.delete", Target: rule.Name}.Record(tx),
		)
	})
}

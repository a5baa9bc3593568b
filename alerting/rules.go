package alerting

import (
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Spec is all that people say about a rule.
type Spec struct {
	Name string `json:"name" yaml:"name"`
	// Team may be left out for a table of the caller's own.
	Team                   string `json:"team" yaml:"-"`
	models.AlertDefinition `yaml:",inline"`
	Channels               []string `json:"channels" yaml:"channels,omitempty,flow"`
	Paused                 bool     `json:"paused" yaml:"paused,omitempty"`
	// Version, if an edit gives it, must be the rule's, so that two editors do not overwrite each other.
	Version int64 `json:"version" yaml:"-"`
}

// The states of a Rule that are not the phase of a group.
const (
	Paused  = "paused"
	Failing = "error"
	// Waiting is for one whose first window has not ended.
	Waiting = "waiting"
)

// Rule is a rule, and how it stands.
type Rule struct {
	ID int64 `json:"id"`
	Spec
	// Condition says in a sentence when it fires.
	Condition string `json:"condition"`
	// State is paused, error, firing, pending, waiting or ok: the first of these that holds.
	State   string `json:"state"`
	Firing  int    `json:"firing"`
	Pending int    `json:"pending"`
	Error   string `json:"error,omitempty"`
	// Capped says that it has too many groups to follow them all, and Held that it resolves nothing because lines may be missing.
	Capped bool `json:"capped"`
	Held   bool `json:"held"`
	// EvaluatedTo is the end of the last window that it has evaluated.
	EvaluatedTo time.Time `json:"evaluated_to,omitzero"`
	DueAt       time.Time `json:"next_evaluation,omitzero"`
	Author      string    `json:"author"`
	UpdatedAt   time.Time `json:"updated_at"`
	MayChange   bool      `json:"may_change"`
	// Warnings come only with the answer to a change.
	Warnings []string `json:"warnings,omitempty"`
}

// teamsOf returns the caller's teams by id, or just the one that is named.
func (s *Service) teamsOf(ctx context.Context, who access.Principal, name string) (map[int64]access.TeamRole, error) {
	if name != "" {
		team, err := s.cfg.Access.AuthorizeTeamRole(ctx, who, access.Read, name)
		return map[int64]access.TeamRole{team.ID: team}, err
	}
	list, err := s.cfg.Access.Teams(ctx, who)
	teams := map[int64]access.TeamRole{}
	for _, team := range list {
		teams[team.ID] = team
	}
	return teams, err
}

// rulesOf narrows a query to the rules of some teams.
func rulesOf(db *gorm.DB, teams map[int64]access.TeamRole) *gorm.DB {
	return db.Where("alert_rules.team_id IN ?", slices.Collect(maps.Keys(teams))).Session(&gorm.Session{})
}

// find returns a rule with its Team, provided that who may do action in that.
func (s *Service) find(ctx context.Context, who access.Principal, action access.Action, id int64) (rule models.AlertRule, err error) {
	if _, err := s.cfg.Access.AuthorizeUser(ctx, who); err != nil {
		return rule, err
	}
	if err := s.cfg.Meta.Read(ctx).Joins("Team").Limit(1).Find(&rule, "alert_rules.id = ?", id).Error; err != nil {
		return rule, err
	}
	if _, err = s.cfg.Access.AuthorizeTeam(ctx, who, action, rule.Team.Name); fault.Is(err, fault.NotFound) {
		err = noRule()
	}
	return rule, err
}

func noRule() error { return fault.New(fault.NotFound, "There is no such alert rule in your teams.") }

// List returns the rules of the caller's teams, or of one, by team and name.
func (s *Service) List(ctx context.Context, who access.Principal, team string) ([]Rule, error) {
	teams, err := s.teamsOf(ctx, who, team)
	if err != nil {
		return nil, err
	}
	return s.list(rulesOf(s.cfg.Meta.Read(ctx), teams), teams)
}

// Get returns one rule.
func (s *Service) Get(ctx context.Context, who access.Principal, id int64) (Rule, error) {
	teams, err := s.teamsOf(ctx, who, "")
	if err != nil {
		return Rule{}, err
	}
	rules, err := s.list(rulesOf(s.cfg.Meta.Read(ctx).Where("alert_rules.id = ?", id), teams), teams)
	if err != nil {
		return Rule{}, err
	}
	if len(rules) == 0 {
		return Rule{}, noRule()
	}
	return rules[0], nil
}

func (s *Service) list(chosen *gorm.DB, teams map[int64]access.TeamRole) ([]Rule, error) {
	var stored []models.AlertRule
	if err := chosen.Joins("Team").Joins("Author").Order("lower(Team.name), lower(alert_rules.name)").Find(&stored).Error; err != nil {
		return nil, err
	}
	rules, byID := make([]Rule, len(stored)), map[int64]*Rule{}
	for i, rule := range stored {
		p, err := compile(rule)
		if err != nil {
			return nil, err
		}
		rules[i], byID[rule.ID] = p.seen(), &rules[i]
		rules[i].MayChange = teams[rule.TeamID].Role.Above(models.Viewer)
	}
	var used, counts []struct {
		ID    int64
		Name  string
		Count int
	}
	err := chosen.Table("alert_rules").Select("alert_rules.id, channels.name").Order("lower(channels.name)").
		Joins("JOIN alert_rule_channels ON rule_id = alert_rules.id JOIN channels ON channels.id = channel_id").Scan(&used).Error
	if err != nil {
		return nil, err
	}
	err = chosen.Table("alert_rules").Select("id, phase AS name, count(*) AS count").Group("id, phase").
		Joins("JOIN alert_groups ON rule_id = id AND phase <> 'ok'").Scan(&counts).Error
	for _, channel := range used {
		if rule := byID[channel.ID]; rule != nil {
			rule.Channels = append(rule.Channels, channel.Name)
		}
	}
	for _, groups := range counts {
		if rule := byID[groups.ID]; rule != nil {
			rule.count(models.AlertPhase(groups.Name), groups.Count)
		}
	}
	return rules, err
}

func (p *plan) seen() Rule {
	r := p.rule
	rule := Rule{
		ID: r.ID, Spec: Spec{r.Name, r.Team.Name, r.Definition, []string{}, r.Paused, r.Version}, Condition: p.condition(), State: Waiting,
		Error: r.Failure, Capped: r.Capped, Held: r.Held, DueAt: unixTime(r.DueAt), Author: r.Author.Email, UpdatedAt: r.UpdatedAt,
	}
	if r.EvaluatedTo+p.delay > r.WatchedSince {
		rule.State, rule.EvaluatedTo = string(models.AlertOK), unixTime(r.EvaluatedTo)
	}
	if r.Paused {
		rule.State, rule.DueAt = Paused, time.Time{}
	} else if r.Failure != "" {
		rule.State = Failing
	}
	return rule
}

func (r *Rule) count(phase models.AlertPhase, groups int) {
	if phase == models.AlertFiring {
		r.Firing = groups
	} else {
		r.Pending = groups
	}
	if r.State != Failing && (phase == models.AlertFiring || r.Firing == 0) {
		r.State = string(phase)
	}
}

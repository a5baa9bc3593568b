package alerting

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Alert is a group that is pending or firing now.
type Alert struct {
	RuleID   int64  `json:"rule_id"`
	Rule     string `json:"rule"`
	Team     string `json:"team"`
	Severity string `json:"severity"`
	Runbook  string `json:"runbook,omitempty"`
	// State is pending or firing. Firing's Summary, URL and Value are of the newest window.
	State models.AlertPhase `json:"state"`
	Firing
	Value *float64 `json:"value"`
	// SilencedBy holds the ids of the silences that cover it now.
	SilencedBy []int64 `json:"silenced_by"`
}

// AlertsRequest narrows Alerts to a team or to a rule.
type AlertsRequest struct {
	Team string `query:"team"`
	Rule int64  `query:"rule"`
}

// Alerts lists what is firing and then what is pending, in the caller's teams: the gravest first, then the newest.
func (s *Service) Alerts(ctx context.Context, who access.Principal, req AlertsRequest) (alerts []Alert, err error) {
	teams, err := s.teamsOf(ctx, who, req.Team)
	if err != nil {
		return nil, err
	}
	chosen := s.cfg.Meta.Read(ctx).Joins("Team").Where("alert_rules.id IN (SELECT rule_id FROM alert_groups WHERE phase <> 'ok')")
	if req.Rule != 0 {
		chosen = chosen.Where("alert_rules.id = ?", req.Rule)
	}
	var rules []models.AlertRule
	if err := rulesOf(chosen, teams).Find(&rules).Error; err != nil {
		return nil, err
	}
	for _, rule := range rules {
		own, err := s.alertsOf(ctx, rule)
		if err != nil {
			return nil, err
		}
		alerts = append(alerts, own...)
	}
	slices.SortStableFunc(alerts, func(a, b Alert) int {
		return cmp.Or(
			cmp.Compare(a.State, b.State), slices.Index(Severities(), a.Severity)-slices.Index(Severities(), b.Severity),
			b.StartsAt.Compare(a.StartsAt), cmp.Compare(a.RuleID, b.RuleID), cmp.Compare(a.Group, b.Group),
		)
	})
	return alerts, nil
}

func (s *Service) alertsOf(ctx context.Context, rule models.AlertRule) (alerts []Alert, err error) {
	p, err := compile(rule)
	if err != nil {
		return nil, err
	}
	_ = s.openTable(ctx, p, 0) // it only narrows the links, and a rule that cannot open its table says so itself
	var groups []models.AlertGroup
	var acknowledged []models.Firing
	db := s.cfg.Meta.Read(ctx)
	silences, err := s.silences.Get(ctx, rule.TeamID)
	err = cmp.Or(err,
		db.Find(&groups, "rule_id = ? AND phase <> 'ok'", rule.ID).Error,
		db.Find(&acknowledged, "rule_id = ? AND ends_at = 0 AND acknowledged_at <> 0", rule.ID).Error)
	now := s.cfg.Now()
	for _, group := range groups {
		firing := p.firingOf(event{AlertGroup: group})
		if firing.Labels == nil {
			firing.Labels = p.labels(group.State.By)
		}
		if at := slices.IndexFunc(acknowledged, func(f models.Firing) bool { return f.Fingerprint == group.Fingerprint }); at >= 0 {
			firing.AcknowledgedBy, firing.AcknowledgedAt = acknowledged[at].AcknowledgedBy, acknowledged[at].AcknowledgedAt
		}
		alert := Alert{rule.ID, rule.Name, rule.Team.Name, p.Severity, p.Runbook, group.Phase, seeFiring(firing), group.State.Value, []int64{}}
		for _, each := range silences {
			if each.activeAt(now) && each.matches(firing.Labels) {
				alert.SilencedBy = append(alert.SilencedBy, each.ID)
			}
		}
		alerts = append(alerts, alert)
	}
	return alerts, err
}

// CountFiring is the number of alerts that fire in the caller's teams.
func (s *Service) CountFiring(ctx context.Context, who access.Principal) (count int64, err error) {
	teams, err := s.teamsOf(ctx, who, "")
	if err != nil {
		return 0, err
	}
	err = rulesOf(s.cfg.Meta.Read(ctx), teams).Table("alert_firings").Joins("JOIN alert_rules ON alert_rules.id = rule_id").Where("ends_at = 0").Count(&count).Error
	return count, err
}

// Acknowledgement says that someone is seeing to an alert, which stops its repeats until it resolves.
type Acknowledgement struct {
	// Fingerprint names one of the rule's alerts. Without it, all that fire are meant.
	Fingerprint string `form:"fingerprint"`
	// Undo takes it back.
	Undo bool `form:"undo"`
}

// Acknowledge is for any member of the rule's team.
func (s *Service) Acknowledge(ctx context.Context, who access.Principal, ruleID int64, req Acknowledgement) error {
	rule, err := s.find(ctx, who, access.Read, ruleID)
	if err != nil {
		return err
	}
	user, err := s.cfg.Access.AuthorizeUser(ctx, who)
	if err != nil {
		return err
	}
	action, by, at := "alert.acknowledge", user.Email, s.cfg.Now()
	if req.Undo {
		action, by, at = "alert.unacknowledge", "", time.Unix(0, 0)
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		marked := tx.Exec("UPDATE alert_firings SET acknowledged_by = ?, acknowledged_at = ? WHERE rule_id = ? AND ends_at = 0 AND ? IN ('', fingerprint)",
			by, at.Unix(), ruleID, req.Fingerprint)
		if marked.Error == nil && marked.RowsAffected == 0 {
			return fault.New(fault.Conflict, "That alert is not firing. It may have just resolved.")
		}
		return cmp.Or(marked.Error, audit.Event{By: who, TeamID: rule.TeamID, Action: action, Target: rule.Name}.Record(tx))
	})
}

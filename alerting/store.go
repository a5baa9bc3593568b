package alerting

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/models"
)

// loadAnnouncer reads all that decides what a rule's next windows lead to. The rule comes with its Team.
func (s *Service) loadAnnouncer(db *gorm.DB, rule models.AlertRule, now time.Time) (*announcer, error) {
	p, err := compile(rule)
	if err != nil {
		return nil, err
	}
	var groups []models.AlertGroup
	if err := db.Find(&groups, "rule_id = ?", rule.ID).Error; err != nil {
		return nil, err
	}
	a := &announcer{
		tracker: newTracker(p, groups), before: rule, stored: map[string]models.AlertGroup{}, baseURL: s.cfg.URL,
		acknowledged: map[string]int64{}, readAt: now,
	}
	for _, group := range groups {
		a.stored[group.Fingerprint] = group
	}
	if err := db.Model(&models.AlertRuleChannel{}).Where("rule_id = ?", rule.ID).Pluck("channel_id", &a.channels).Error; err != nil {
		return nil, err
	}
	if a.silences, err = s.silences.Get(db.Statement.Context, rule.TeamID); err != nil || p.repeat == 0 || a.active == 0 {
		return a, err
	}
	var acknowledged []models.Firing
	err = db.Select("fingerprint", "starts_at").Find(&acknowledged, "rule_id = ? AND ends_at = 0 AND acknowledged_at <> 0", rule.ID).Error
	for _, firing := range acknowledged {
		a.acknowledged[firing.Fingerprint] = firing.StartsAt
	}
	return a, err
}

// store writes the groups' state, the history and the messages, so that none of them exists without the others.
func (a *announcer) store(tx *gorm.DB, outbox *channels.Service) error {
	if err := a.storeGroups(tx); err != nil {
		return err
	}
	for _, each := range a.history {
		if err := a.storeEvent(tx, each); err != nil {
			return err
		}
	}
	for _, each := range a.notices {
		messages := a.messages(each)
		for left := slices.Sorted(maps.Keys(messages)); len(left) > 0; {
			// Channels that are told the same share one message, so one that is also another's fallback gets it once.
			message, alike := messages[left[0]], []int64{}
			left = slices.DeleteFunc(left, func(channel int64) (same bool) {
				if same = reflect.DeepEqual(messages[channel], message); same {
					alike = append(alike, channel)
				}
				return same
			})
			for message.Alerts = range slices.Chunk(message.Alerts, MaxAlerts) {
				if err := outbox.Enqueue(tx, alike, message); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (a *announcer) storeGroups(tx *gorm.DB) error {
	var changed []*models.AlertGroup
	for fingerprint, group := range a.groups {
		if !reflect.DeepEqual(*group, a.stored[fingerprint]) {
			changed = append(changed, group)
		}
	}
	var gone []string
	for fingerprint := range a.stored {
		if a.groups[fingerprint] == nil {
			gone = append(gone, fingerprint)
		}
	}
	if len(gone) > 0 {
		if err := tx.Delete(&models.AlertGroup{}, "rule_id = ? AND fingerprint IN ?", a.rule.ID, gone).Error; err != nil {
			return err
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(changed).Error
}

func (a *announcer) storeEvent(tx *gorm.DB, e event) error {
	if e.endsAt != 0 {
		return tx.Exec("UPDATE alert_firings SET ends_at = ? WHERE rule_id = ? AND fingerprint = ? AND ends_at = 0", e.endsAt, a.rule.ID, e.Fingerprint).Error
	}
	return tx.Create(new(a.firingOf(e))).Error
}

// firingOf is the record of an event in which a group began to fire.
func (p *plan) firingOf(e event) models.Firing {
	return models.Firing{
		RuleID: p.rule.ID, Fingerprint: e.Fingerprint, GroupName: p.groupName(e.State.By), Labels: e.State.Labels,
		Summary: p.summary(e.AlertGroup), LinesPath: p.pathOf(e), StartsAt: e.State.Since,
	}
}

package channels

import (
	"context"
	"encoding/json"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/models"
)

const remindEvery = time.Minute

// keepStanding notes what fires, for a receiver that forgets. It is called as a delivery ends,
// and such a channel sends one thing at a time, so a reminder never follows its alert's resolution.
func keepStanding(tx *gorm.DB, channel models.Channel, delivery models.Delivery, message notify.Message) error {
	if kind, _ := notify.TypeNamed(channel.Type); !kind.Forgets {
		return nil
	}
	var firing []models.StandingAlert
	var resolved []string
	latest := map[string]notify.Alert{}
	for _, alert := range message.Alerts {
		latest[alert.Fingerprint] = alert
	}
	for fingerprint, alert := range latest {
		if !alert.Firing() {
			resolved = append(resolved, fingerprint)
			continue
		}
		alone, err := json.Marshal(notify.Message{Rule: message.Rule, Alerts: []notify.Alert{alert}})
		if err != nil {
			return err
		}
		firing = append(firing, models.StandingAlert{ChannelID: channel.ID, Fingerprint: fingerprint, RuleID: delivery.RuleID, OriginID: delivery.OriginID, Message: alone})
	}
	if err := tx.Delete(&models.StandingAlert{}, "channel_id = ? AND fingerprint IN ?", channel.ID, resolved).Error; err != nil || len(firing) == 0 {
		return err
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&firing).Error
}

// remind tells a channel again of all that fires. A reminder that fails is not repeated, as the next is soon.
func (s *Service) remind(ctx context.Context, channelID int64) error {
	var channel models.Channel
	if err := s.db.Read(ctx).Take(&channel, channelID).Error; err != nil {
		return unlessDeleted(err)
	}
	var standing []models.StandingAlert
	if err := s.db.Read(ctx).Order("rule_id").Find(&standing, "channel_id = ?", channelID).Error; err != nil || len(standing) == 0 {
		return err
	}
	var byRule []notify.Message
	for i, each := range standing {
		var message notify.Message
		if err := json.Unmarshal(each.Message, &message); err != nil {
			return err
		}
		if i == 0 || each.RuleID != standing[i-1].RuleID {
			byRule = append(byRule, notify.Message{Rule: message.Rule})
		}
		last := &byRule[len(byRule)-1]
		last.Alerts = append(last.Alerts, message.Alerts...)
	}
	var failure *notify.Failure
	for _, message := range byRule {
		if refused := s.send(ctx, channel, &notify.Delivery{Message: message}); refused != nil {
			if failure = refused; !failure.Permanent {
				break
			}
		}
	}
	if failure == nil && channel.FailingSince == nil {
		return nil
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error { return s.noteHealth(tx, channel, failure) })
}

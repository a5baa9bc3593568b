package channels

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/models"
)

// passOn gives the fallback a message that has failed, and gives any fallback the resolutions of what it was told fires.
// Fallbacks may form a ring, because no channel takes the same message twice.
func (s *Service) passOn(tx *gorm.DB, from models.Channel, delivery models.Delivery, message notify.Message, failure *notify.Failure) error {
	if delivery.HandedTo != "" {
		return nil
	}
	var told int64
	if failure != nil && from.FallbackID != nil {
		told = *from.FallbackID
		if err := s.divert(tx, from, delivery, message, failure.Reason); err != nil {
			return err
		}
	}
	return s.payResolutions(tx, from, message, told)
}

// divertLane copies to the fallback a delivery that is stuck, and those that wait behind it.
func (s *Service) divertLane(tx *gorm.DB, from models.Channel, stuck models.Delivery) error {
	if from.FallbackID == nil {
		return nil
	}
	return eachWaiting(tx, tx.Where(waitingInLane, from.ID, stuck.RuleID), func(delivery models.Delivery, message notify.Message) error {
		return s.passOn(tx, from, delivery, message, &notify.Failure{Reason: stuck.Error})
	})
}

// releaseFallbacks settles what a channel owes before it is deleted.
func (s *Service) releaseFallbacks(tx *gorm.DB, from models.Channel) error {
	if err := tx.Delete(&models.StandingAlert{}, "origin_id = ?", from.ID).Error; err != nil {
		return err
	}
	return eachWaiting(tx, tx.Where("channel_id = ? AND state = 'waiting'", from.ID), func(_ models.Delivery, message notify.Message) error {
		return s.payResolutions(tx, from, message, 0)
	})
}

// eachWaiting visits, oldest first, those of the narrowed deliveries that no fallback has been given.
func eachWaiting(tx, narrowed *gorm.DB, visit func(models.Delivery, notify.Message) error) error {
	var waiting []models.Delivery
	if err := narrowed.Order("id").Find(&waiting, "handed_to = ''").Error; err != nil {
		return err
	}
	for _, delivery := range waiting {
		message, err := messageOf(tx, delivery.ID)
		if err == nil {
			err = visit(delivery, message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) divert(tx *gorm.DB, from models.Channel, delivery models.Delivery, message notify.Message, reason string) error {
	err := tx.Exec("UPDATE deliveries SET handed_to = (SELECT name FROM channels WHERE id = ?) WHERE id = ?", from.FallbackID, delivery.ID).Error
	if err != nil {
		return err
	}
	message.Note = strings.TrimSpace(fmt.Sprintf("%s This could not be delivered to the channel %s. %s", message.Note, from.Name, reason))
	if added, err := s.standIn(tx, from, *from.FallbackID, delivery.MessageKey, message); err != nil || !added {
		return err
	}
	var owed []models.DivertedAlert
	for _, alert := range message.Alerts {
		if alert.Firing() {
			owed = append(owed, models.DivertedAlert{ChannelID: from.ID, Fingerprint: alert.Fingerprint, FallbackID: *from.FallbackID})
		}
	}
	if len(owed) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&owed).Error
}

// payResolutions leaves out the fallback told, which has the whole message.
func (s *Service) payResolutions(tx *gorm.DB, from models.Channel, message notify.Message, told int64) error {
	resolved := map[string]notify.Alert{}
	for _, alert := range message.Alerts {
		if !alert.Firing() {
			resolved[alert.Fingerprint] = alert
		}
	}
	if len(resolved) == 0 {
		return nil
	}
	var owed []models.DivertedAlert
	err := tx.Raw("DELETE FROM diverted_alerts WHERE channel_id = ? AND fingerprint IN ? RETURNING *", from.ID, slices.Collect(maps.Keys(resolved))).Scan(&owed).Error
	if err != nil {
		return err
	}
	byFallback := map[int64][]notify.Alert{}
	for _, each := range owed {
		byFallback[each.FallbackID] = append(byFallback[each.FallbackID], resolved[each.Fingerprint])
	}
	delete(byFallback, told)
	for fallbackID, alerts := range byFallback {
		if _, err := s.standIn(tx, from, fallbackID, rand.Text(), notify.Message{Rule: message.Rule, Alerts: alerts}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) standIn(tx *gorm.DB, from models.Channel, fallbackID int64, key string, message notify.Message) (added bool, err error) {
	delivery := s.newDelivery(fallbackID, key, message)
	delivery.OriginID = &from.ID
	return s.enqueue(tx, delivery, message)
}

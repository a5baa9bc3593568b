package channels

import (
	"crypto/rand"
	"encoding/json"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/models"
)

// waitingInLane selects what a channel has yet to be told of one rule. The state is spelt out so that SQLite uses the partial index.
const waitingInLane = "channel_id = ? AND rule_id = ? AND state = 'waiting'"

// Enqueue stores a delivery of message for each of the channels that still exists, as part of tx. Call Wake after the commit.
func (s *Service) Enqueue(tx *gorm.DB, channelIDs []int64, message notify.Message) error {
	if len(channelIDs) == 0 || len(message.Alerts) == 0 {
		return nil
	}
	var existing []int64
	if err := tx.Model(&models.Channel{}).Where("id IN ?", channelIDs).Order("id").Pluck("id", &existing).Error; err != nil {
		return fmt.Errorf("find the channels: %w", err)
	}
	key := rand.Text()
	for _, id := range existing {
		if _, err := s.enqueue(tx, s.newDelivery(id, key, message), message); err != nil {
			return fmt.Errorf("queue a notification: %w", err)
		}
	}
	return nil
}

// Wake has what is due sent now.
func (s *Service) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Service) newDelivery(channelID int64, key string, message notify.Message) models.Delivery {
	firing, resolved := message.Count()
	return models.Delivery{
		ChannelID: channelID, MessageKey: key, RuleID: message.Rule.ID, RuleName: message.Rule.Name, Firing: firing, Resolved: resolved,
		GroupNames: message.Groups(), State: models.DeliveryWaiting, CreatedAt: s.cfg.Now().UTC(),
	}
}

// enqueue adds nothing for a channel that has had this message.
func (s *Service) enqueue(tx *gorm.DB, delivery models.Delivery, message notify.Message) (added bool, err error) {
	body, err := json.Marshal(message)
	if err != nil {
		return false, err
	}
	if result := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&delivery); result.Error != nil || result.RowsAffected == 0 {
		return false, result.Error
	}
	if err := tx.Create(&models.DeliveryBody{DeliveryID: delivery.ID, Message: body}).Error; err != nil {
		return false, err
	}
	return true, s.advance(tx, delivery)
}

// advance makes the oldest waiting delivery of the same channel and rule due, unless it has a time already.
func (s *Service) advance(tx *gorm.DB, lane models.Delivery) error {
	return tx.Exec("UPDATE deliveries SET due_at = ? WHERE due_at IS NULL AND id = (SELECT min(id) FROM deliveries WHERE "+waitingInLane+")",
		s.cfg.Now().UnixMilli(), lane.ChannelID, lane.RuleID).Error
}

func messageOf(db *gorm.DB, deliveryID int64) (message notify.Message, err error) {
	var body models.DeliveryBody
	if err = db.Take(&body, deliveryID).Error; err == nil {
		err = json.Unmarshal(body.Message, &message)
	}
	return message, err
}

// publicID is what a receiver knows a delivery by.
func publicID(delivery models.Delivery) string {
	return fmt.Sprintf("msg_%s_%d", delivery.MessageKey, delivery.ChannelID)
}

package channels

import (
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const testsPerMinute = 10

// Test sends an example now, past the queue and with no second try, and returns its entry in the log. It is for editors.
func (s *Service) Test(ctx context.Context, who access.Principal, teamName, name string) (Delivery, error) {
	var channel models.Channel
	var delivery models.Delivery
	var examples [2]notify.Message
	// The entry comes first, so that tests which run at once count towards the limit.
	err := s.edit(ctx, who, teamName, func(tx *gorm.DB, team models.Team) (err error) {
		if channel, err = find(tx, team, name); err != nil {
			return err
		}
		key := rand.Text()
		examples = notify.Examples(team.Name, s.cfg.URL+"/teams/"+team.Name+"/channels", key, s.cfg.Now())
		delivery = s.newDelivery(channel.ID, key, examples[0])
		delivery.State, delivery.Error, delivery.FinishedAt = models.DeliveryFailed, "The receiver has not answered.", &delivery.CreatedAt
		if err := admitTest(tx, &delivery); err != nil {
			return err
		}
		return audit.Event{By: who, TeamID: team.ID, Action: "channel.test", Target: channel.Name}.Record(tx)
	})
	if err != nil {
		return Delivery{}, err
	}
	ctx = context.WithoutCancel(ctx)
	failure := s.send(ctx, channel, &notify.Delivery{ID: publicID(delivery), Message: examples[0]})
	if kind, _ := notify.TypeNamed(channel.Type); failure == nil && kind.OpensIncidents {
		delivery.Resolved++
		failure = s.send(ctx, channel, &notify.Delivery{ID: publicID(delivery), Message: examples[1]})
	}
	if failure != nil {
		failure.Permanent = true
	}
	conclude(&delivery, failure, s.cfg.Now().UTC())
	return entry(delivery, channel.Name), s.db.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Select("*").Updates(&delivery).Error; err != nil {
			return err
		}
		return s.noteHealth(tx, channel, failure)
	})
}

func admitTest(tx *gorm.DB, delivery *models.Delivery) error {
	var recent int64
	err := tx.Model(&models.Delivery{}).Where("rule_id = 0 AND channel_id = ? AND created_at > ?", delivery.ChannelID, delivery.CreatedAt.Add(-time.Minute)).Count(&recent).Error
	if err != nil {
		return err
	}
	if recent >= testsPerMinute {
		limited := fault.New(fault.Limited, "A channel can be tested %d times a minute. Wait a moment.", testsPerMinute)
		limited.RetryAfter = time.Minute
		return limited
	}
	return tx.Create(delivery).Error
}

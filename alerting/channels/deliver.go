package channels

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	firstBackoff = time.Second
	maxBackoff   = time.Minute
	// After divertAfter the fallback gets a copy while the tries go on, since a page that is a day late is of no use.
	divertAfter = 5 * time.Minute
	giveUpAfter = 24 * time.Hour
)

func backoff(attempts int) time.Duration { return min(firstBackoff<<min(attempts-1, 16), maxBackoff) }

// try sends a delivery once and stores the outcome. It returns until when the channel is to be left alone.
func (s *Service) try(ctx context.Context, id int64) (rest time.Time, err error) {
	delivery, channel, message, err := load(s.db.Read(ctx), id)
	if err != nil {
		return rest, unlessDeleted(err)
	}
	outgoing := notify.Delivery{ID: publicID(delivery), Message: message, Progress: delivery.Progress}
	failure := s.send(ctx, channel, &outgoing)
	if failure != nil && ctx.Err() != nil {
		return rest, nil
	}
	if failure != nil && !failure.Permanent {
		// The rest keeps a thousand rules from each trying a dead receiver every second.
		rest = s.cfg.Now().Add(max(firstBackoff, failure.RetryAfter))
	}
	return rest, unlessDeleted(s.db.Write(context.WithoutCancel(ctx), func(tx *gorm.DB) error {
		// Read again, so as not to undo an edit or an erasure that came during the try.
		delivery, current, message, err := load(tx, id)
		if err != nil {
			return err
		}
		if failure != nil && string(current.Sealed) != string(channel.Sealed) {
			return nil // the new settings get their own try
		}
		delivery.Progress = outgoing.Progress
		return s.settle(tx, current, delivery, message, failure)
	}))
}

func load(db *gorm.DB, id int64) (delivery models.Delivery, channel models.Channel, message notify.Message, err error) {
	if err = db.Take(&delivery, id).Error; err == nil {
		err = db.Take(&channel, delivery.ChannelID).Error
	}
	if err == nil {
		message, err = messageOf(db, id)
	}
	return delivery, channel, message, err
}

func unlessDeleted(err error) error {
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil
	}
	return err
}

func (s *Service) send(ctx context.Context, channel models.Channel, outgoing *notify.Delivery) (failure *notify.Failure) {
	if target, err := s.open(channel); err != nil {
		// Not permanent: a start with the wrong --secret must lose nothing.
		failure = &notify.Failure{Reason: fault.From(err).Message}
	} else {
		failure = s.sender.Send(ctx, target, outgoing)
	}
	if failure != nil && ctx.Err() == nil {
		s.metrics.failedTries.WithLabelValues(channel.Type).Inc()
	}
	return failure
}

func (s *Service) settle(tx *gorm.DB, channel models.Channel, delivery models.Delivery, message notify.Message, failure *notify.Failure) error {
	now := s.cfg.Now().UTC()
	age := now.Sub(delivery.CreatedAt)
	if failure != nil && !failure.Permanent && age >= giveUpAfter {
		failure.Permanent, failure.Reason = true, failure.Reason+" Logbay gave up after 24 hours."
	}
	conclude(&delivery, failure, now)
	if err := errors.Join(tx.Save(&delivery).Error, s.noteHealth(tx, channel, failure)); err != nil {
		return err
	}
	if delivery.State == models.DeliveryWaiting {
		if age < divertAfter {
			return nil
		}
		return s.divertLane(tx, channel, delivery)
	}
	s.metrics.finished.WithLabelValues(channel.Type, string(delivery.State)).Inc()
	if failure != nil {
		s.cfg.Log.Warn("a notification was not delivered", "channel", channel.Name, "rule", delivery.RuleName, "reason", failure.Reason)
	}
	return errors.Join(
		s.passOn(tx, channel, delivery, message, failure), keepStanding(tx, channel, delivery, message),
		tx.Delete(&models.DeliveryBody{}, delivery.ID).Error, s.advance(tx, delivery),
	)
}

// conclude counts a try, and either ends the delivery or sets the time of the next.
func conclude(delivery *models.Delivery, failure *notify.Failure, now time.Time) {
	delivery.Attempts++
	delivery.State, delivery.DueAt, delivery.FinishedAt = models.DeliveryDone, nil, &now
	if delivery.Error, delivery.Answer = "", ""; failure == nil {
		return
	}
	delivery.State, delivery.Error, delivery.Answer = models.DeliveryFailed, failure.Reason, failure.Answer
	if !failure.Permanent {
		due := now.Add(max(backoff(delivery.Attempts), failure.RetryAfter)).UnixMilli()
		delivery.State, delivery.DueAt, delivery.FinishedAt = models.DeliveryWaiting, &due, nil
	}
}

func (s *Service) noteHealth(tx *gorm.DB, channel models.Channel, failure *notify.Failure) error {
	now := s.cfg.Now().UTC()
	if failure == nil {
		return tx.Exec("UPDATE channels SET error = '', failing_since = NULL, delivered_at = ? WHERE id = ?", now, channel.ID).Error
	}
	return tx.Exec("UPDATE channels SET error = ?, failing_since = coalesce(failing_since, ?) WHERE id = ?", failure.Reason, now, channel.ID).Error
}

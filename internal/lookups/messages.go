package lookups

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"github.com/twmb/franz-go/pkg/kgo"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/models"
)

// follow stores a topic's messages, and the place after them, in one transaction.
func (s *Service) follow(ctx context.Context, brokers *kafka.Service, id int64, feed kafka.Feed) error {
	var table models.Lookup
	if err := s.cfg.Meta.Read(ctx).Take(&table, id).Error; err != nil {
		return err
	}
	moved := fault.New(fault.Conflict, "The lookup table reads another topic now.")
	if !feed.Is(table.Broker, table.Topic) {
		return moved
	}
	progress := table.Progress
	return brokers.Follow(ctx, feed, progress, func(messages []*kgo.Record, place models.TopicProgress) error {
		if s.feeds.problems.Delete(id); len(messages) == 0 {
			return nil
		}
		progress.TopicID, progress.Next = place.TopicID, place.Next
		var updates []update
		for _, message := range messages {
			if u, err := updateOf(table, message); err == nil {
				updates = append(updates, u)
			} else {
				progress.Rejected++
				progress.Reason = fmt.Sprintf("Offset %d of partition %d: %v.", message.Offset, message.Partition, err)
			}
		}
		_, err := s.apply(ctx, id, updates, false, func(tx *gorm.DB, _ models.Lookup, _ Outcome) error {
			saved := tx.Model(&models.Lookup{ID: id}).Where("broker = ? AND topic = ?", table.Broker, table.Topic).Select("progress").Updates(&models.Lookup{Progress: progress})
			if saved.Error == nil && saved.RowsAffected == 0 {
				return moved
			}
			return saved.Error
		})
		return err
	})
}

// updateOf reads a JSON object, whose key may be the message's. A message without a value deletes its key.
func updateOf(table models.Lookup, message *kgo.Record) (update, error) {
	cells := []cell{{DeletedColumn, "true"}}
	if len(message.Value) > 0 {
		object := gjson.ParseBytes(message.Value)
		if !json.Valid(message.Value) || !object.IsObject() {
			return update{}, errors.New("the message is not a JSON object")
		}
		cells = cellsOf(object, "", nil)
	}
	if !slices.ContainsFunc(cells, func(c cell) bool { return columnName(c.column) == table.KeyColumn && c.text != "" }) {
		cells = append(cells, cell{table.KeyColumn, string(message.Key)})
	}
	u, err := newUpdate(table, cells)
	if table.VersionColumn == "" {
		// Kafka's times are whole milliseconds. The offset orders a key's messages within one.
		u.row.Version, u.present = message.Timestamp.Truncate(time.Millisecond).UnixNano()+message.Offset%int64(time.Millisecond), false
	}
	return u, err
}

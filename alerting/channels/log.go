package channels

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	defaultListed, maxListed = 50, 1000
	// The log keeps a finished delivery for keptTime, and at most keptPerChannel of them.
	keptTime       = 30 * 24 * time.Hour
	keptPerChannel = 10_000
)

// Delivery is an entry of the delivery log.
type Delivery struct {
	// Number orders the entries. ID is what the receiver knows the message by.
	Number  int64  `json:"number"`
	ID      string `json:"id"`
	Channel string `json:"channel"`
	// RuleID is 0 for a test.
	RuleID   int64                `json:"rule_id"`
	Rule     string               `json:"rule"`
	Firing   int                  `json:"firing"`
	Resolved int                  `json:"resolved"`
	Groups   string               `json:"groups,omitempty"`
	State    models.DeliveryState `json:"state"`
	Attempts int                  `json:"attempts"`
	Error    string               `json:"error,omitempty"`
	Answer   string               `json:"answer,omitempty"`
	// InPlaceOf names the channel whose fallback this one was, and HandedTo the fallback that got this message.
	InPlaceOf  string     `json:"in_place_of,omitempty"`
	HandedTo   string     `json:"handed_to,omitempty"`
	CreatedAt  time.Time  `json:"created_at"`
	NextTryAt  *time.Time `json:"next_try_at,omitempty"`
	FinishedAt *time.Time `json:"finished_at,omitempty"`
}

// LogRequest narrows a team's deliveries. Its zero value asks for the newest of all.
type LogRequest struct {
	Channel string `query:"channel"`
	RuleID  int64  `query:"rule"`
	State   string `query:"state"`
	// Before is the Number of the last entry of the page before.
	Before int64 `query:"before"`
	Limit  int   `query:"limit"`
}

// Deliveries lists what was and will be sent for a team, newest first, to any member.
func (s *Service) Deliveries(ctx context.Context, who access.Principal, teamName string, req LogRequest) ([]Delivery, error) {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Read, teamName)
	if err != nil {
		return nil, err
	}
	if req.Limit < 0 || req.Limit > maxListed {
		return nil, fault.InField("limit", "The limit goes from 1 to %d.", maxListed)
	}
	query := s.db.Read(ctx).Table("deliveries d").Select("d.*, c.name AS channel, coalesce(o.name, '') AS origin").
		Joins("JOIN channels c ON c.id = d.channel_id AND c.team_id = ?", team.ID).Joins("LEFT JOIN channels o ON o.id = d.origin_id")
	switch models.DeliveryState(req.State) {
	case "":
	case models.DeliveryWaiting, models.DeliveryDone, models.DeliveryFailed:
		query = query.Where("d.state = ?", req.State)
	default:
		return nil, fault.InField("state", "The state is waiting, delivered or failed.")
	}
	if req.Channel != "" {
		channel, err := find(s.db.Read(ctx), team, req.Channel)
		if err != nil {
			return nil, err
		}
		query = query.Where("d.channel_id = ?", channel.ID)
	}
	if req.RuleID != 0 {
		query = query.Where("d.rule_id = ?", req.RuleID)
	}
	if req.Before != 0 {
		query = query.Where("d.id < ?", req.Before)
	}
	var rows []struct {
		models.Delivery
		Channel, Origin string
	}
	err = query.Order("d.id DESC").Limit(cmp.Or(req.Limit, defaultListed)).Find(&rows).Error
	entries := make([]Delivery, len(rows))
	for i, row := range rows {
		entries[i] = entry(row.Delivery, row.Channel)
		entries[i].InPlaceOf = row.Origin
	}
	return entries, err
}

func entry(d models.Delivery, channel string) Delivery {
	shown := Delivery{
		Number: d.ID, ID: publicID(d), Channel: channel, RuleID: d.RuleID, Rule: d.RuleName, Firing: d.Firing, Resolved: d.Resolved, Groups: d.GroupNames,
		State: d.State, Attempts: d.Attempts, Error: d.Error, Answer: d.Answer, HandedTo: d.HandedTo, CreatedAt: d.CreatedAt, FinishedAt: d.FinishedAt,
	}
	if d.DueAt != nil {
		shown.NextTryAt = new(time.UnixMilli(*d.DueAt).UTC())
	}
	return shown
}

// Prune removes old entries from the log.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec(`DELETE FROM deliveries WHERE state <> 'waiting' AND (finished_at < ? OR id IN (
			SELECT d.id FROM channels c CROSS JOIN deliveries d ON d.channel_id = c.id
			AND d.id <= (SELECT id FROM deliveries WHERE channel_id = c.id ORDER BY id DESC LIMIT 1 OFFSET ?)))`, now.Add(-keptTime).UTC(), keptPerChannel).Error
	})
}

// Forget drops the text from log lines that is kept for some rules. An alert that is still to be sent,
// or to be resolved, keeps its group until then, because that is how its receiver knows it.
func (s *Service) Forget(tx *gorm.DB, ruleIDs []int64) error {
	err := tx.Exec("UPDATE deliveries SET group_names = '', answer = '' WHERE rule_id IN ?", ruleIDs).Error
	if err == nil {
		err = dropSamples(tx, "delivery_bodies", "delivery_id IN (SELECT id FROM deliveries WHERE rule_id IN ?)", ruleIDs)
	}
	if err == nil {
		err = dropSamples(tx, "standing_alerts", "rule_id IN ?", ruleIDs)
	}
	if err != nil {
		return fmt.Errorf("forget the lines in notifications: %w", err)
	}
	return nil
}

// dropSamples takes one message at a time, as all together may be large.
func dropSamples(tx *gorm.DB, table, where string, ruleIDs []int64) error {
	var rows []int64
	if err := tx.Raw("SELECT rowid FROM "+table+" WHERE "+where, ruleIDs).Scan(&rows).Error; err != nil {
		return err
	}
	for _, row := range rows {
		var body []byte
		var message notify.Message
		if err := tx.Raw("SELECT message FROM "+table+" WHERE rowid = ?", row).Row().Scan(&body); err != nil {
			return err
		}
		err := json.Unmarshal(body, &message)
		if err == nil {
			body, err = json.Marshal(message.WithoutSamples(0))
		}
		if err == nil {
			err = tx.Exec("UPDATE "+table+" SET message = ? WHERE rowid = ?", body, row).Error
		}
		if err != nil {
			return err
		}
	}
	return nil
}

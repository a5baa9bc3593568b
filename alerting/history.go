package alerting

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

const (
	// MaxFirings bounds a list of them.
	MaxFirings = 1000
	// A rule keeps its firings for historyTime, but no more than historyFirings of them.
	historyTime, historyFirings = 90 * day, 20_000
	endedSilenceTime            = 7 * day
)

// Firing is one time that a group fired.
type Firing struct {
	Fingerprint string `json:"fingerprint"`
	// Group reads as host=web-1. It is empty for a rule without groups.
	Group  string            `json:"group"`
	Labels map[string]string `json:"labels"`
	// Summary is of the window in which it began, and URL the path of the page with that window's lines.
	Summary        string    `json:"summary"`
	URL            string    `json:"url,omitempty"`
	StartsAt       time.Time `json:"starts_at"`
	EndsAt         time.Time `json:"ends_at,omitzero"`
	AcknowledgedBy string    `json:"acknowledged_by,omitempty"`
	AcknowledgedAt time.Time `json:"acknowledged_at,omitzero"`
}

func seeFiring(f models.Firing) Firing {
	return Firing{f.Fingerprint, f.GroupName, f.Labels, f.Summary, f.LinesPath, unixTime(f.StartsAt), unixTime(f.EndsAt), f.AcknowledgedBy, unixTime(f.AcknowledgedAt)}
}

// Period is a range of time, written as a search's is. The default is the last day.
type Period struct {
	From string `query:"from"`
	To   string `query:"to"`
}

func (p Period) seconds(now time.Time) (from, to int64, err error) {
	to, ok := query.ParseInstant(cmp.Or(p.To, "now"), time.UTC, now)
	if !ok {
		return 0, 0, fault.InField("to", "The end of the range, %.40q, is not a time. %s", p.To, query.TimeForms)
	}
	if from, ok = query.ParseInstant(p.From, time.UTC, now); p.From == "" {
		from = max(0, to-int64(day))
	} else if !ok {
		return 0, 0, fault.InField("from", "The start of the range, %.40q, is not a time. %s", p.From, query.TimeForms)
	}
	if from > to {
		return 0, 0, fault.InField("from", "The range ends before it starts. Swap from and to.")
	}
	return from / int64(time.Second), to / int64(time.Second), nil
}

// HistoryRequest asks for the firings that reach into a Period, of all groups or of one.
type HistoryRequest struct {
	Period
	Fingerprint string `query:"fingerprint"`
}

// History returns up to MaxFirings of a rule's, the newest first.
func (s *Service) History(ctx context.Context, who access.Principal, ruleID int64, req HistoryRequest) ([]Firing, error) {
	if _, err := s.find(ctx, who, access.Read, ruleID); err != nil {
		return nil, err
	}
	from, to, err := req.seconds(s.cfg.Now())
	if err != nil {
		return nil, err
	}
	var stored []models.Firing
	err = s.cfg.Meta.Read(ctx).Order("starts_at DESC, id").Limit(MaxFirings).
		Find(&stored, "rule_id = ? AND starts_at <= ? AND (ends_at = 0 OR ends_at >= ?) AND ? IN ('', fingerprint)", ruleID, to, from, req.Fingerprint).Error
	firings := make([]Firing, len(stored))
	for i := range stored {
		firings[i] = seeFiring(stored[i])
	}
	return firings, err
}

// Prune forgets old firings, and silences that have ended.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Exec(`DELETE FROM alert_firings WHERE ends_at <> 0 AND (ends_at < ? OR id IN (
				SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY rule_id ORDER BY starts_at DESC) AS place FROM alert_firings) WHERE place > ?))`,
				now.Add(-historyTime).Unix(), historyFirings).Error,
			tx.Exec("DELETE FROM silences WHERE ends_at <> 0 AND ends_at < ?", now.Add(-endedSilenceTime).Unix()).Error,
		)
	})
}

// ForgetLines removes what a table's rules have kept of its lines, after an erasure: the values that name past
// groups, and sample lines. An alert that fires keeps its labels until it resolves, which takes them, but its history does not.
func (s *Service) ForgetLines(ctx context.Context, tableID int64) error {
	table, err := s.cfg.Catalog.TableEvenIfDropped(ctx, tableID)
	if err != nil {
		return err
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		var rules []models.AlertRule
		if err := tx.Select("id", "definition").Find(&rules).Error; err != nil {
			return err
		}
		var ids []int64
		for _, rule := range slices.DeleteFunc(rules, func(rule models.AlertRule) bool { return rule.Definition.Table != table.OwnName() }) {
			ids = append(ids, rule.ID)
		}
		if len(ids) == 0 {
			return nil
		}
		return errors.Join(
			tx.Exec("UPDATE alert_rules SET version = version + 1 WHERE id IN ?", ids).Error,
			tx.Exec("DELETE FROM alert_groups WHERE rule_id IN ? AND phase = 'ok'", ids).Error,
			tx.Exec(`UPDATE alert_firings SET group_name = '(forgotten in an erasure)', labels = '{}', lines_path = ''
				WHERE rule_id IN ? AND group_name <> ''`, ids).Error,
			s.cfg.Channels.Forget(tx, ids),
		)
	})
}

package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/models"
)

// What is kept, and how much of it for each table.
const (
	RejectedDays     = 3
	MaxRejectedLines = 10_000
	maxRejectedBytes = 16 << 20
	minutesLifetime  = 25 * time.Hour
	sourceLifetime   = 7 * 24 * time.Hour
)

func (m *Monitor) save(ctx context.Context) error {
	m.saving.Lock() // so that whoever saves before reading also sees a save that was under way
	defer m.saving.Unlock()
	m.mu.Lock()
	taken := m.unsaved
	m.unsaved = map[int64]*news{}
	m.mu.Unlock()
	// Each table has a transaction of its own, so that the ledger can come in between.
	var failures []error
	for tableID, table := range taken {
		err := m.meta.Write(context.WithoutCancel(ctx), func(tx *gorm.DB) error { return table.save(tx, tableID) })
		if err != nil && !errors.Is(err, gorm.ErrForeignKeyViolated) { // the table has been purged
			failures = append(failures, fmt.Errorf("save the flow of table %d: %w", tableID, err))
		}
	}
	return errors.Join(failures...)
}

func (n *news) save(tx *gorm.DB, tableID int64) error {
	var known []models.FlowSource
	if err := tx.Find(&known, "table_id = ?", tableID).Error; err != nil {
		return err
	}
	for _, source := range known {
		if changed := n.sources[source.SourceKey]; changed != nil {
			merge(changed, source)
		}
	}
	if err := tx.Clauses(clause.Insert{Modifier: "OR REPLACE"}).Create(slices.Collect(maps.Values(n.sources))).Error; err != nil {
		return err
	}
	if err := n.saveMinutes(tx, tableID); err != nil || len(n.rejected) == 0 {
		return err
	}
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(n.rejected).Error; err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM rejected_lines WHERE id IN (SELECT id FROM (
			SELECT id, count(*) OVER newer AS lines, sum(size) OVER newer AS bytes FROM rejected_lines WHERE table_id = ? WINDOW newer AS (ORDER BY id DESC)
		) WHERE lines > ? OR bytes > ?)`, tableID, MaxRejectedLines, maxRejectedBytes).Error
}

func (n *news) saveMinutes(tx *gorm.DB, tableID int64) error {
	touched := map[int64]bool{}
	for key := range n.minutes {
		touched[key.minute] = true
	}
	var known, rows []models.FlowMinute
	if err := tx.Find(&known, "table_id = ? AND minute IN ?", tableID, slices.Collect(maps.Keys(touched))).Error; err != nil {
		return err
	}
	before := map[minuteKey]models.FlowCounts{}
	for _, row := range known {
		before[minuteKey{row.SourceKey, row.Minute}] = row.FlowCounts
	}
	for key, counts := range n.minutes {
		counts.Add(before[key])
		rows = append(rows, models.FlowMinute{SourceKey: key.source, Minute: key.minute, FlowCounts: counts})
	}
	return tx.Clauses(clause.Insert{Modifier: "OR REPLACE"}).Create(rows).Error
}

// Prune forgets what is past its time.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Delete(&models.FlowMinute{}, "table_id IN (SELECT id FROM tables) AND minute < ?", minuteOf(now.Add(-minutesLifetime))).Error,
			tx.Delete(&models.FlowSource{}, "max(first_seen, last_seen, refused_at) < ?", now.Add(-sourceLifetime).UnixNano()).Error,
			tx.Delete(&models.RejectedLine{}, "at < ?", now.AddDate(0, 0, -RejectedDays).UnixNano()).Error)
	})
}

// ForgetText removes all that came from a table's lines, for an erasure. A search cannot tell which rejected lines it is about.
func (m *Monitor) ForgetText(ctx context.Context, tableID int64) error {
	if err := m.save(ctx); err != nil {
		return err
	}
	return m.meta.Write(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Delete(&models.RejectedLine{}, "table_id = ?", tableID).Error,
			tx.Exec("UPDATE flow_sources SET refusal = '', domains = '{}', hosts = '{}' WHERE table_id = ?", tableID).Error)
	})
}

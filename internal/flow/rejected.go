package flow

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const pageLines = 50

// Choice picks some of a table's rejected lines. The zero Choice picks all.
type Choice struct {
	Cause models.Cause `json:"cause" query:"cause"`
	IDs   []int64      `json:"ids" form:"id"`
	// Before keeps the lines whose id is lower.
	Before int64 `json:"before" query:"before"`
}

// Causes are those for which lines are kept.
func Causes() []models.Cause {
	return []models.Cause{models.Unreadable, models.TooLarge, models.Expired}
}

func (c Choice) check() error {
	switch {
	case c.Cause != "" && !slices.Contains(Causes(), c.Cause):
		return fault.InField("cause", "The cause must be unreadable, too_large or expired.")
	case c.IDs != nil && len(c.IDs) == 0 || len(c.IDs) > MaxRejectedLines:
		return fault.InField("ids", "Name 1 to %d lines, or leave out ids to mean all.", MaxRejectedLines)
	}
	return nil
}

func (s *Service) chosen(db *gorm.DB, tableID int64, c Choice) *gorm.DB {
	db = db.Model(&models.RejectedLine{}).
		Where("table_id = ? AND state <> ? AND at >= ?", tableID, models.Replayed, s.cfg.Now().AddDate(0, 0, -RejectedDays).UnixNano())
	if c.Cause != "" {
		db = db.Where("cause = ?", c.Cause)
	}
	if c.IDs != nil {
		db = db.Where("id IN ?", c.IDs)
	}
	if c.Before > 0 {
		db = db.Where("id < ?", c.Before)
	}
	return db
}

func (s *Service) openRejected(ctx context.Context, who access.Principal, table string, c Choice) (access.Grant, error) {
	grant, err := s.open(ctx, who, access.Write, table)
	if err != nil {
		return grant, err
	}
	return grant, c.check()
}

// RejectedLines is a page of them, newest first.
type RejectedLines struct {
	Lines []RejectedLine `json:"lines"`
	// ByCause counts all that the table keeps.
	ByCause map[models.Cause]int `json:"by_cause"`
	// NextBefore leads to the next page, if there is one.
	NextBefore int64 `json:"next_before,omitempty"`
}

// RejectedLine is a line that was not stored. Only one that is kept whole can be replayed.
type RejectedLine struct {
	ID     int64        `json:"id"`
	At     time.Time    `json:"at"`
	Source Origin       `json:"source"`
	Cause  models.Cause `json:"cause"`
	Reason string       `json:"reason"`
	Kept   models.Kept  `json:"kept"`
	Text   string       `json:"text"`
}

// Rejected lists a table's rejected lines.
func (s *Service) Rejected(ctx context.Context, who access.Principal, table string, c Choice) (RejectedLines, error) {
	page := RejectedLines{Lines: []RejectedLine{}, ByCause: map[models.Cause]int{}}
	grant, err := s.openRejected(ctx, who, table, c)
	if err != nil {
		return page, err
	}
	var counts []struct {
		Cause models.Cause
		Lines int
	}
	if err := s.chosen(s.cfg.Meta.Read(ctx), grant.TableID(), Choice{}).Select("cause, count(*) AS lines").Group("cause").Scan(&counts).Error; err != nil {
		return page, err
	}
	for _, count := range counts {
		page.ByCause[count.Cause] = count.Lines
	}
	var rows []models.RejectedLine
	if err := s.chosen(s.cfg.Meta.Read(ctx), grant.TableID(), c).Order("id DESC").Limit(pageLines + 1).Find(&rows).Error; err != nil {
		return page, err
	}
	if len(rows) > pageLines {
		rows, page.NextBefore = rows[:pageLines], rows[pageLines-1].ID
	}
	origin, err := s.origins(ctx, grant.TableID())
	for _, row := range rows {
		page.Lines = append(page.Lines, RejectedLine{row.ID, time.Unix(0, row.At).UTC(), origin(row.SourceKey), row.Cause, row.Reason, row.State, string(row.Text)})
	}
	return page, err
}

// Discard deletes rejected lines, and returns how many.
func (s *Service) Discard(ctx context.Context, who access.Principal, table string, c Choice) (discarded int64, err error) {
	grant, err := s.openRejected(ctx, who, table, c)
	if err != nil {
		return 0, err
	}
	err = s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		deleted := s.chosen(tx, grant.TableID(), c).Delete(&models.RejectedLine{})
		if discarded = deleted.RowsAffected; deleted.Error != nil || discarded == 0 {
			return deleted.Error
		}
		return linesEvent(who, grant, "rejected.discard", discarded).Record(tx)
	})
	return discarded, err
}

func linesEvent(who access.Principal, grant access.Grant, action string, lines int64) audit.Event {
	return audit.Event{By: who, TeamID: grant.TeamID(), Action: action, Target: grant.TableName(), Detail: fmt.Sprintf("lines: %d", lines)}
}

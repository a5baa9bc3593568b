package retention

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const (
	// MaxLines bounds one erasure, whose ids are held in memory and stored in one transaction.
	MaxLines    = 10_000_000
	sampleLines = 10
)

// Preview is what an erasure would remove now.
type Preview struct {
	// Lines also counts those that have expired, but are still on disk.
	Lines  int64      `json:"lines"`
	Oldest *time.Time `json:"oldest"`
	Newest *time.Time `json:"newest"`
	// Rows are the newest few that have not expired.
	Rows     []record.Row `json:"rows"`
	Warnings []string     `json:"warnings"`
	// Confirmation lets the same user start this erasure, within an hour.
	Confirmation string `json:"confirmation"`
}

// Preview counts the lines that a request would erase, and shows a few.
func (s *Service) Preview(ctx context.Context, who access.Principal, table string, req Request) (Preview, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return Preview{}, err
	}
	now := s.cfg.Now()
	found, err := s.match(ctx, who, grant, req, now)
	if err != nil {
		return Preview{}, err
	}
	extent, lines, err := found.survey(ctx)
	if err != nil {
		return Preview{}, err
	}
	if extent.Lines > MaxLines {
		return Preview{}, tooMany()
	}
	preview := Preview{
		Lines: int64(extent.Lines), Rows: []record.Row{},
		Confirmation: s.confirmation(who, grant.TableID(), req, now),
	}
	if preview.Lines > 0 {
		preview.Oldest, preview.Newest = new(time.Unix(0, extent.Range.From).UTC()), new(time.Unix(0, extent.Range.To-1).UTC())
	}
	for _, line := range lines {
		preview.Rows = append(preview.Rows, line.Row)
	}
	preview.Warnings, err = s.warnings(ctx, grant, found)
	return preview, err
}

func (s *Service) warnings(ctx context.Context, grant access.Grant, found matches) ([]string, error) {
	warnings := []string{}
	for _, field := range found.unknownFields {
		warnings = append(warnings, fmt.Sprintf("No line has a field named %q. To find text that holds a colon, put it in quotes.", field))
	}
	switch missed, err := found.missed(ctx); {
	case err != nil:
		warnings = append(warnings, "The other fields could not be checked in time. If the value may be in those too, search for it with no field name.")
	case missed > 0:
		warnings = append(warnings, fmt.Sprintf("This leaves %s with that text in another field, or inside an array or a longer text. To erase those too, write the value in quotes with no field name.",
			english.Plural(int(missed), "line", "")))
	}
	var dropped int64
	err := s.cfg.Meta.Read(ctx).Model(&models.Table{}).Where("team_id = ? AND dropped_at IS NOT NULL", grant.TeamID()).Count(&dropped).Error
	if dropped > 0 {
		warnings = append(warnings, fmt.Sprintf("Team %s has dropped tables that can still be restored. This erasure does not reach them: purge any that may hold such lines.", grant.TeamName()))
	}
	return warnings, err
}

// Erase stores a job that removes the lines that match now, those that are being written included.
func (s *Service) Erase(ctx context.Context, who access.Principal, table string, req Request) (models.Erasure, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return models.Erasure{}, err
	}
	user, err := s.cfg.Access.AuthorizeUser(ctx, who)
	if err != nil {
		return models.Erasure{}, err
	}
	previewed, err := s.previewedAt(who, grant.TableID(), req)
	if err != nil {
		return models.Erasure{}, err
	}
	if err := s.cfg.Catalog.AwaitBatches(ctx, grant.TableID()); err != nil {
		return models.Erasure{}, err
	}
	found, err := s.match(ctx, who, grant, req, previewed)
	if err != nil {
		return models.Erasure{}, err
	}
	chunks, lines, err := found.resolve(ctx)
	if err != nil {
		return models.Erasure{}, err
	}
	erasure := models.Erasure{
		TableID: grant.TableID(), RequestedBy: user.Email, Reason: strings.TrimSpace(req.Reason), Lines: lines,
		State: models.ErasureDeleting, CreatedAt: s.cfg.Now().UTC(),
	}
	err = s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Create(&erasure).Error; err != nil {
			return err
		}
		for _, chunk := range chunks {
			if err := tx.Create(&models.ErasureChunk{ErasureID: erasure.ID, LineIDs: chunk}).Error; err != nil {
				return err
			}
		}
		return audit.Event{By: who, TeamID: grant.TeamID(), Action: "erasure.start", Target: grant.TableName(), Detail: describe(erasure)}.Record(tx)
	})
	return erasure, err
}

func describe(erasure models.Erasure) string {
	return strings.TrimSuffix(fmt.Sprintf("erasure %d, of %s: %s", erasure.ID, english.Plural(int(erasure.Lines), "line", ""), erasure.Reason), ": ")
}

func tooMany() error {
	return fault.InField("query", "Over %s lines match, which is too many for one erasure. Erase them a time range at a time, or shorten their domain's retention.", humanize.Comma(MaxLines))
}

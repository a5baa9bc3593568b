package retention

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const detachedParts = "ClickHouse has set parts of this table aside, and they could not be searched. " +
	"An administrator should look at system.detached_parts, and drop those that may hold the lines."

// RunErasures takes each unfinished erasure as far as it can go without waiting.
func (s *Service) RunErasures(ctx context.Context, now time.Time) error {
	s.running.Lock()
	defer s.running.Unlock()
	var unfinished []models.Erasure
	if err := s.cfg.Meta.Read(ctx).Order("id").Find(&unfinished, "finished_at IS NULL").Error; err != nil {
		return err
	}
	var failures []error
	for _, erasure := range unfinished {
		failures = append(failures, s.advance(ctx, erasure, now))
	}
	return errors.Join(failures...)
}

func (s *Service) advance(ctx context.Context, erasure models.Erasure, now time.Time) (err error) {
	for moved := true; moved && err == nil; {
		switch erasure.State {
		case models.ErasureDeleting:
			moved, err = s.deleteLines(ctx, &erasure)
		case models.ErasureTidying:
			moved, err = s.tidy(ctx, &erasure, now)
		case models.ErasureClearing:
			moved, err = s.finish(ctx, &erasure, now)
		default:
			return nil
		}
	}
	if fault.Is(err, fault.NotFound) || ctx.Err() != nil { // the table was purged, or the server stops
		return nil
	}
	problem := ""
	if err != nil {
		problem, err = fault.From(err).Message, fmt.Errorf("erasure %d: %w", erasure.ID, err)
	}
	if problem == erasure.Problem && !fault.Is(err, fault.Internal) {
		return nil // it has been reported
	}
	return errors.Join(err, s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error { return tx.Model(&erasure).Update("problem", problem).Error }))
}

func (s *Service) deleteLines(ctx context.Context, erasure *models.Erasure) (moved bool, err error) {
	var chunk models.ErasureChunk
	found := s.cfg.Meta.Read(ctx).Order("id").Limit(1).Find(&chunk, "erasure_id = ?", erasure.ID)
	if found.Error != nil {
		return false, found.Error
	}
	if found.RowsAffected > 0 {
		if gone, err := s.cfg.Catalog.DeleteLines(ctx, erasure.TableID, unpack(chunk.LineIDs)); !gone || err != nil {
			return false, err
		}
		return true, s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error { return tx.Delete(&chunk).Error })
	}
	if err := s.forgetNames(ctx, erasure.TableID); err != nil {
		return false, err
	}
	erasure.State = models.ErasureTidying
	return true, s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		return errors.Join(save(tx, erasure), tx.Exec("UPDATE tables SET erasures = erasures + 1 WHERE id = ?", erasure.TableID).Error)
	})
}

// forgetNames removes from the records the names of the fields and domains that no line has any more.
func (s *Service) forgetNames(ctx context.Context, tableID int64) error {
	if err := s.cfg.Catalog.ForgetUnused(ctx, tableID); err != nil {
		return err
	}
	for _, forget := range s.cfg.Forget {
		if err := forget(ctx, tableID); err != nil {
			return err
		}
	}
	domains, err := s.cfg.Catalog.StoredDomains(ctx, tableID)
	if err != nil {
		return err
	}
	return s.cfg.Cost.ForgetDomains(ctx, tableID, domains)
}

func (s *Service) tidy(ctx context.Context, erasure *models.Erasure, now time.Time) (moved bool, err error) {
	if gone, err := s.cfg.Catalog.DropUnusedColumns(ctx, erasure.TableID, now); !gone || err != nil {
		return false, err
	}
	if gone, err := s.cfg.QueryLog.Forget(ctx, erasure.TableID); !gone || err != nil {
		return false, err
	}
	if erasure.RewrittenAt, err = s.cfg.Catalog.ForgetRewrites(ctx, erasure.TableID); err != nil {
		return false, err
	}
	erasure.State = models.ErasureClearing
	return true, s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error { return save(tx, erasure) })
}

func (s *Service) finish(ctx context.Context, erasure *models.Erasure, now time.Time) (moved bool, err error) {
	traces, err := s.cfg.Catalog.Traces(ctx, erasure.TableID, erasure.RewrittenAt)
	if traces.OldParts || err != nil {
		return false, err
	}
	if left, err := s.cfg.QueryLog.HasOldParts(ctx, erasure.RewrittenAt); left || err != nil {
		return false, err
	}
	table, err := s.cfg.Catalog.TableEvenIfDropped(ctx, erasure.TableID)
	if err != nil {
		return false, err
	}
	if err := s.cfg.Meta.Scrub(ctx); err != nil {
		return false, err
	}
	erasure.State, erasure.FinishedAt, erasure.Problem = models.ErasureDone, new(now.UTC()), ""
	if traces.DetachedParts {
		erasure.Problem = detachedParts
	}
	return true, s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		return errors.Join(save(tx, erasure),
			audit.Event{TeamID: table.TeamID, Action: "erasure.finish", Target: table.OwnName(), Detail: describe(*erasure)}.Record(tx))
	})
}

func save(tx *gorm.DB, erasure *models.Erasure) error {
	return tx.Model(erasure).Select("state", "problem", "rewritten_at", "finished_at").Updates(erasure).Error
}

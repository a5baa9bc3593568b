package dashboards

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const (
	// WarmEvery is how often Warm is to run.
	WarmEvery = time.Minute
	// warmFor is how long a board is kept warm after it was opened.
	warmFor = 5 * 24 * time.Hour
	// A visit is written down again only after this long, so that a board on a wall does not write all day.
	visitEvery = time.Hour
)

// visit is a default view, of a board or of a table's overview, and who opened it last.
type visit struct {
	BoardID, TableID, UserID int64
	Table, Zone              string
}

func (v visit) view() visit { return visit{BoardID: v.BoardID, TableID: v.TableID, Zone: v.Zone} }

// Opened notes that someone looks at a board, so that it is kept warm.
func (s *Service) Opened(ctx context.Context, who access.Principal, board Board, view View) error {
	v, now := visit{BoardID: board.ID, UserID: who.UserID(), Zone: view.Zone.String()}, s.cfg.Now()
	if board.ID == 0 {
		grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, board.Table)
		if err != nil {
			return err
		}
		v.TableID = grant.TableID()
	}
	var recent int64
	err := s.cfg.Meta.Read(ctx).Table("board_visits").Where("ifnull(board_id, 0) = ? AND ifnull(table_id, 0) = ? AND zone = ? AND opened_at > ?",
		v.BoardID, v.TableID, v.Zone, now.Add(-visitEvery).Unix()).Count(&recent).Error
	if err != nil || recent > 0 {
		return err
	}
	return s.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM board_visits WHERE opened_at < ?", now.Add(-warmFor).Unix()).Error; err != nil {
			return err
		}
		return tx.Exec("INSERT OR REPLACE INTO board_visits (board_id, table_id, zone, user_id, opened_at) VALUES (nullif(?, 0), nullif(?, 0), ?, ?, ?)",
			v.BoardID, v.TableID, v.Zone, v.UserID, now.Unix()).Error
	})
}

// Warm reads the default views that were opened lately, so that the cache holds them. It goes one panel at a time, behind all other
// reads, and begins none once its budget is spent. The views that have waited longest go first, so each has its turn.
func (s *Service) Warm(ctx context.Context, now time.Time) error {
	s.warming.Lock()
	defer s.warming.Unlock()
	var visits []visit
	err := s.cfg.Meta.Read(ctx).Raw(`SELECT ifnull(board_id, 0) AS board_id, ifnull(table_id, 0) AS table_id, user_id, zone, ifnull(tables.name, '') AS "table"
		FROM board_visits LEFT JOIN tables ON tables.id = table_id WHERE opened_at >= ? ORDER BY opened_at DESC`, now.Add(-warmFor).Unix()).Scan(&visits).Error
	if err != nil {
		return err
	}
	before := s.warmed
	s.warmed = make(map[visit]time.Time, len(visits))
	for _, v := range visits {
		s.warmed[v.view()] = before[v.view()]
	}
	slices.SortStableFunc(visits, func(a, b visit) int { return before[a.view()].Compare(before[b.view()]) })

	// What one slow panel overspends is taken from the next passes.
	s.credit = min(s.credit+s.cfg.WarmBudget, s.cfg.WarmBudget)
	ctx = gateway.WithOrigin(ctx, gateway.Warming)
	// A range steps on before the next pass, so what is left of the budget goes to that view.
	for _, ahead := range []bool{false, true} {
		for _, v := range visits {
			if s.credit <= 0 || ctx.Err() != nil {
				return nil
			}
			s.warmed[v.view()] = now
			s.warm(ctx, v, ahead)
		}
	}
	return nil
}

// warm reads with the rights of the last visitor, whose answers serve all who may see the same lines.
// What fails is left for the next visitor to see.
func (s *Service) warm(ctx context.Context, v visit, ahead bool) {
	who, last := access.User(v.UserID), time.Now()
	spend := func() {
		s.credit -= time.Since(last)
		last = time.Now()
	}
	var board Board
	if v.BoardID != 0 {
		board, _ = s.Get(ctx, who, v.BoardID)
	} else {
		board, _ = s.Overview(ctx, who, v.Table)
	}
	view, err := s.View(board, map[string][]string{"tz": {v.Zone}})
	spend()
	for _, panel := range InReadingOrder(board.Panels) {
		if err != nil || s.credit <= 0 {
			return
		}
		if !ahead {
			_, _ = s.read(ctx, who, board, panel, view)
		} else if next, lasts := s.nextView(ctx, who, board, panel, view); lasts {
			_, _ = s.read(ctx, who, board, panel, next)
		}
		spend()
	}
}

// nextView is the view at the next pass, and whether a panel's answer for it is likely to last until then.
// It does not if the range takes several steps meanwhile, or if lines are arriving.
func (s *Service) nextView(ctx context.Context, who access.Principal, board Board, panel models.Panel, view View) (next View, lasts bool) {
	next = view
	next.Now = view.Now.Add(WarmEvery)
	if !panel.Kind.Aggregates() || view.of(panel).step() < WarmEvery {
		return next, false
	}
	span, err := s.cfg.Search.Span(ctx, who, search.Scope{Table: cmp.Or(panel.Table, board.Table)})
	return next, err == nil && view.Now.Sub(span.Newest) > WarmEvery
}

package dashboards

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Digest changes whenever anything about a panel does, but for its place.
func Digest(panel models.Panel) string {
	panel.Grid = models.Place{}
	text, _ := json.Marshal(panel) // it has been stored as JSON
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// AddPanel puts a panel last on a board, whatever else has changed there.
func (s *Service) AddPanel(ctx context.Context, who access.Principal, id int64, panel models.Panel) (Board, error) {
	if err := CheckPanel(panel, s.cfg.Now()); err != nil {
		return Board{}, err
	}
	return s.change(ctx, who, id, func(board *Board) error {
		board.Panels = append(board.Panels, panel)
		return checkTable(panel, board.Table)
	})
}

// ReplacePanel changes one panel and leaves it in its place, provided that it still has the digest that its editor saw.
// So two people can edit different panels at once.
func (s *Service) ReplacePanel(ctx context.Context, who access.Principal, id int64, panel models.Panel, digest string) (Board, error) {
	if err := CheckPanel(panel, s.cfg.Now()); err != nil {
		return Board{}, err
	}
	return s.changePanel(ctx, who, id, panel.ID, digest, func(board *Board, at int) error {
		panel.Grid = board.Panels[at].Grid
		board.Panels[at] = panel
		return checkTable(panel, board.Table)
	})
}

// RemovePanel is guarded as ReplacePanel is.
func (s *Service) RemovePanel(ctx context.Context, who access.Principal, id int64, panelID, digest string) (Board, error) {
	return s.changePanel(ctx, who, id, panelID, digest, func(board *Board, at int) error {
		board.Panels = slices.Delete(board.Panels, at, at+1)
		return nil
	})
}

func (s *Service) changePanel(ctx context.Context, who access.Principal, id int64, panelID, digest string, edit func(board *Board, at int) error) (Board, error) {
	return s.change(ctx, who, id, func(board *Board) error {
		at, err := board.placeOf(panelID)
		if err != nil {
			return err
		}
		if Digest(board.Panels[at]) != digest {
			return changedBy(board.UpdatedBy, "panel")
		}
		return edit(board, at)
	})
}

// change edits the board as it now stands, and starts again if someone else saves it meanwhile.
func (s *Service) change(ctx context.Context, who access.Principal, id int64, edit func(*Board) error) (saved Board, err error) {
	const tries = 5
	for range tries {
		record, findErr := s.find(ctx, who, access.Write, id)
		if findErr != nil {
			return saved, findErr
		}
		board := s.see(ctx, who, record)
		board.Panels = slices.Clone(board.Panels)
		if err := edit(&board); err != nil {
			return saved, err
		}
		if saved, err = s.Update(ctx, who, id, board.Spec); !fault.Is(err, fault.Conflict) {
			break
		}
	}
	return saved, err
}

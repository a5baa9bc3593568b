package handlers

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

func boardID(c echo.Context) int64 { return parseID(c.Param("board")) }

// boardOf is the board that the path names: a team's, or a table's overview.
func (h *Handlers) boardOf(c echo.Context) (dashboards.Board, error) {
	if table := c.Param("table"); table != "" {
		return h.boards.Overview(c.Request().Context(), principal(c), table)
	}
	return h.boards.Get(c.Request().Context(), principal(c), boardID(c))
}

// settingsOf is boardOf for a caller that needs none of an overview's panels.
func (h *Handlers) settingsOf(c echo.Context) (dashboards.Board, error) {
	if table := c.Param("table"); table != "" {
		return h.boards.BareOverview(c.Request().Context(), principal(c), table)
	}
	return h.boardOf(c)
}

func (h *Handlers) panelOf(c echo.Context, id string) (board dashboards.Board, panel models.Panel, err error) {
	if board, err = h.settingsOf(c); err == nil && board.ID == 0 {
		panel, err = dashboards.OverviewPanel(id)
	} else if err == nil {
		panel, err = board.Panel(id)
	}
	return board, panel, err
}

// ListBoards lists those of the caller's teams, or of one.
func (h *Handlers) ListBoards(c echo.Context) error {
	boards, err := h.boards.List(c.Request().Context(), principal(c), c.QueryParam("team"))
	if err != nil {
		return err
	}
	return sendList(c, "dashboards", boards)
}

// CreateBoard makes a board.
func (h *Handlers) CreateBoard(c echo.Context) error {
	// A board that was read can be sent as it is.
	return answerJSON(c, http.StatusCreated, func(given dashboards.Board) (any, error) {
		return h.boards.Create(c.Request().Context(), principal(c), given.Spec)
	})
}

// GetBoard answers with a board, or a table's overview.
func (h *Handlers) GetBoard(c echo.Context) error {
	board, err := h.boardOf(c)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, board)
}

// ReplaceBoard stores the body in place of the version that it names.
func (h *Handlers) ReplaceBoard(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(given dashboards.Board) (any, error) {
		return h.boards.Update(c.Request().Context(), principal(c), boardID(c), given.Spec)
	})
}

// DeleteBoard deletes a board.
func (h *Handlers) DeleteBoard(c echo.Context) error {
	return noContent(c, h.boards.Delete(c.Request().Context(), principal(c), boardID(c)))
}

// AddPanel puts one more panel on a board.
func (h *Handlers) AddPanel(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(panel models.Panel) (any, error) {
		return h.boards.AddPanel(c.Request().Context(), principal(c), boardID(c), panel)
	})
}

// BoardData answers with what the panels show, or with one of them.
func (h *Handlers) BoardData(c echo.Context) error {
	id := c.QueryParam("panel")
	if id == "" {
		board, err := h.boardOf(c)
		if err != nil {
			return err
		}
		return h.sendBoardData(c, board, true)
	}
	board, panel, err := h.panelOf(c, id)
	if err != nil {
		return err
	}
	view, err := h.boards.View(board, c.QueryParams())
	if err != nil {
		return err
	}
	data, err := h.boards.Read(c.Request().Context(), principal(c), board, panel, view)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, data)
}

// PreviewBoard is BoardData for the board in the body, which is not saved.
func (h *Handlers) PreviewBoard(c echo.Context) error {
	var draft dashboards.Board
	if _, err := h.accounts.Me(c.Request().Context(), principal(c)); err != nil {
		return err
	}
	if err := bindJSON(c, &draft); err != nil {
		return err
	}
	draft.Name = cmp.Or(draft.Name, "preview")
	draft.Spec = dashboards.Complete(draft.Spec)
	if err := h.boards.Check(draft.Spec); err != nil {
		return err
	}
	return h.sendBoardData(c, draft, false)
}

func (h *Handlers) sendBoardData(c echo.Context, board dashboards.Board, stored bool) error {
	view, err := h.boards.View(board, c.QueryParams())
	if err != nil {
		return err
	}
	if stored {
		h.noteOpened(c, board, view)
	}
	type panel struct {
		dashboards.Data
		Error *problem `json:"error,omitempty"`
	}
	var panels []panel
	for _, reading := range h.boards.ReadAll(c.Request().Context(), principal(c), board, view) {
		if panels = append(panels, panel{Data: reading.Data}); reading.Err != nil {
			panels[len(panels)-1].Error = new(newProblem(h.explain(c, reading.Err)))
		}
	}
	return sendList(c, "panels", panels)
}

// noteOpened keeps a board warm. It is of use to its viewer even if that fails.
func (h *Handlers) noteOpened(c echo.Context, board dashboards.Board, view dashboards.View) {
	if err := h.boards.Opened(c.Request().Context(), principal(c), board, view); err != nil && c.Request().Context().Err() == nil {
		h.log.Warn("could not note that a board was opened", "err", err)
	}
}

// BoardValues lists what one of a board's variables offers.
func (h *Handlers) BoardValues(c echo.Context) error {
	board, err := h.settingsOf(c)
	if err != nil {
		return err
	}
	view, err := h.boards.View(board, c.QueryParams())
	if err != nil {
		return err
	}
	values, err := h.boards.Values(c.Request().Context(), principal(c), board, view, c.QueryParam("field"), c.QueryParam("prefix"))
	if err != nil {
		return err
	}
	return sendList(c, "values", values)
}

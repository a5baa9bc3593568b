package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/views"
)

// GetFlow says how lines reach a table.
func (h *Handlers) GetFlow(c echo.Context) error {
	figures, err := h.flowOf(c)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, figures)
}

func (h *Handlers) flowOf(c echo.Context) (flow.Flow, error) {
	return h.flow.Flow(c.Request().Context(), principal(c), flow.Request{Table: c.Param("table"), Window: c.QueryParam("window")})
}

// FlowPage shows a table's sources.
func (h *Handlers) FlowPage(c echo.Context) (err error) {
	view := views.TableFlow{Window: c.QueryParam("window")}
	if view.Flow, err = h.flowOf(c); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(c.Request().Context(), principal(c), c.Param("table")); err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.FlowPage(view))
}

// ListRejected lists the rejected lines that a table keeps.
func (h *Handlers) ListRejected(c echo.Context) error {
	var choice flow.Choice
	if err := bindQuery(c, &choice); err != nil {
		return err
	}
	page, err := h.flow.Rejected(c.Request().Context(), principal(c), c.Param("table"), choice)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, page)
}

// ReplayRejected sends rejected lines again.
func (h *Handlers) ReplayRejected(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(choice flow.Choice) (any, error) {
		return h.flow.Replay(c.Request().Context(), principal(c), c.Param("table"), choice)
	})
}

// DiscardRejected deletes rejected lines.
func (h *Handlers) DiscardRejected(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(choice flow.Choice) (any, error) {
		discarded, err := h.flow.Discard(c.Request().Context(), principal(c), c.Param("table"), choice)
		return map[string]int64{"discarded": discarded}, err
	})
}

// RejectedPage shows the rejected lines that a table keeps.
func (h *Handlers) RejectedPage(c echo.Context) error {
	return h.showRejected(c, views.Rejected{})
}

// SubmitReplay sends rejected lines again, and says what became of them.
func (h *Handlers) SubmitReplay(c echo.Context) error {
	choice, err := choiceOf(c)
	if err != nil {
		return err
	}
	outcome, err := h.flow.Replay(c.Request().Context(), principal(c), c.Param("table"), choice)
	if err != nil {
		return err
	}
	return h.showRejected(c, views.Rejected{Replayed: &outcome})
}

// SubmitDiscard deletes rejected lines.
func (h *Handlers) SubmitDiscard(c echo.Context) error {
	choice, err := choiceOf(c)
	if err != nil {
		return err
	}
	if _, err := h.flow.Discard(c.Request().Context(), principal(c), c.Param("table"), choice); err != nil {
		return err
	}
	return seeOther(c, views.RejectedURL(c.Param("table"), "", choice.Cause, 0))
}

// choiceOf takes the cause from the address, and single lines from the form.
func choiceOf(c echo.Context) (choice flow.Choice, err error) {
	if err := bindQuery(c, &choice); err != nil {
		return choice, err
	}
	err = bindForm(c, &choice)
	return choice, err
}

func (h *Handlers) showRejected(c echo.Context, view views.Rejected) (err error) {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	if err := bindQuery(c, &view.Choice); err != nil {
		return err
	}
	if view.Page, err = h.flow.Rejected(ctx, who, name, view.Choice); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.RejectedPage(view))
}

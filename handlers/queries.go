package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/governance"
	"github.com/logbay/logbay/models"
)

// ListRunningQueries lists the caller's, or everyone's for an administrator.
func (h *Handlers) ListRunningQueries(c echo.Context) error {
	running, err := h.governance.Running(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "queries", running)
}

// StopQuery ends a running query.
func (h *Handlers) StopQuery(c echo.Context) error {
	return noContent(c, h.governance.Stop(c.Request().Context(), principal(c), c.Param("query")))
}

// ListQueryCosts lists the costliest fingerprints.
func (h *Handlers) ListQueryCosts(c echo.Context) error {
	var req governance.CostsRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	costs, err := h.governance.Costs(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendList(c, "fingerprints", costs)
}

// ListQueryBlocks lists the blocked fingerprints.
func (h *Handlers) ListQueryBlocks(c echo.Context) error {
	blocks, err := h.governance.Blocks(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "blocks", blocks)
}

// BlockQueries puts a fingerprint on the block list.
func (h *Handlers) BlockQueries(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req governance.BlockRequest) (any, error) {
		return h.governance.Block(c.Request().Context(), principal(c), c.Param("fingerprint"), req)
	})
}

// UnblockQueries takes a fingerprint off the block list.
func (h *Handlers) UnblockQueries(c echo.Context) error {
	return noContent(c, h.governance.Unblock(c.Request().Context(), principal(c), c.Param("fingerprint")))
}

// ListQueryLimits lists the limits that are set, and the server's own.
func (h *Handlers) ListQueryLimits(c echo.Context) error {
	limits, err := h.governance.Limits(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, map[string]any{"limits": limits, "server": h.governance.Ceilings()})
}

// SetQueryLimit replaces the limits of a user, a team or a table.
func (h *Handlers) SetQueryLimit(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(values governance.Values) (any, error) { return h.setQueryLimit(c, values) })
}

// RemoveQueryLimit removes them.
func (h *Handlers) RemoveQueryLimit(c echo.Context) error {
	_, err := h.setQueryLimit(c, governance.Values{})
	return noContent(c, err)
}

func (h *Handlers) setQueryLimit(c echo.Context, values governance.Values) (governance.Limit, error) {
	return h.governance.SetLimit(c.Request().Context(), principal(c), governance.Limit{Scope: models.LimitScope(c.Param("scope")), Name: c.Param("name"), Values: values})
}

// GetAdvice proposes changes to a table's layout.
func (h *Handlers) GetAdvice(c echo.Context) error {
	advice, err := h.advisor.Advise(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, advice)
}

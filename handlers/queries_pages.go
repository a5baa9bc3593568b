package handlers

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/governance"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// RunningQueriesPage lists the queries that have not ended.
func (h *Handlers) RunningQueriesPage(c echo.Context) error {
	return h.showRunningQueries(c, views.Form{}, http.StatusOK)
}

// SubmitStopQuery is the stop button.
func (h *Handlers) SubmitStopQuery(c echo.Context) error {
	if err := h.governance.Stop(c.Request().Context(), principal(c), c.Param("query")); err != nil {
		form, status := h.refused(c, err)
		return h.showRunningQueries(c, form, status)
	}
	return seeOther(c, views.QueriesURL)
}

func (h *Handlers) showRunningQueries(c echo.Context, form views.Form, status int) error {
	running, err := h.governance.Running(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.RunningQueriesPage(running, h.governance.Logs(), form))
}

// QueryCostsPage lists the costliest fingerprints.
func (h *Handlers) QueryCostsPage(c echo.Context) error {
	var req governance.CostsRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	form, status := views.Form{Values: c.QueryParams()}, http.StatusOK
	costs, err := h.governance.Costs(c.Request().Context(), principal(c), req)
	if fault.Is(err, fault.Invalid) {
		form.Error, status = h.explain(c, err)
	} else if err != nil {
		return err
	}
	return h.render(c, status, views.QueryCostsPage(costs, h.governance.Logs(), form))
}

// QueryBlocksPage is the block list. Its address can fill in the form.
func (h *Handlers) QueryBlocksPage(c echo.Context) error {
	return h.showQueryBlocks(c, views.Form{Values: c.QueryParams()}, http.StatusOK)
}

// SubmitQueryBlock blocks a fingerprint.
func (h *Handlers) SubmitQueryBlock(c echo.Context) error {
	if _, err := h.governance.Block(c.Request().Context(), principal(c), c.FormValue("fingerprint"), governance.BlockRequest{Message: c.FormValue("message")}); err != nil {
		form, status := h.refused(c, err)
		return h.showQueryBlocks(c, form, status)
	}
	return seeOther(c, views.QueryBlocksURL)
}

// SubmitQueryUnblock lifts a block.
func (h *Handlers) SubmitQueryUnblock(c echo.Context) error {
	if err := h.governance.Unblock(c.Request().Context(), principal(c), c.Param("fingerprint")); err != nil {
		return err
	}
	return seeOther(c, views.QueryBlocksURL)
}

func (h *Handlers) showQueryBlocks(c echo.Context, form views.Form, status int) error {
	blocks, err := h.governance.Blocks(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.QueryBlocksPage(blocks, h.governance.Logs(), form))
}

// QueryLimitsPage lists the limits. Its address can fill in the form.
func (h *Handlers) QueryLimitsPage(c echo.Context) error {
	return h.showQueryLimits(c, views.Form{Values: c.QueryParams()}, http.StatusOK)
}

// SubmitQueryLimit replaces the limits of a user, a team or a table.
func (h *Handlers) SubmitQueryLimit(c echo.Context) error {
	limit, err := limitInForm(c)
	if err == nil {
		_, err = h.governance.SetLimit(c.Request().Context(), principal(c), limit)
	}
	if err != nil {
		form, status := h.refused(c, err)
		return h.showQueryLimits(c, form, status)
	}
	return seeOther(c, views.QueryLimitsURL)
}

func limitInForm(c echo.Context) (limit governance.Limit, err error) {
	number := func(name string) int64 {
		text := strings.NewReplacer(",", "", " ", "").Replace(c.FormValue(name))
		n, unreadable := strconv.ParseInt(text, 10, 64)
		if text != "" && unreadable != nil && err == nil {
			err = fault.InField(name, "Enter a whole number, or leave this empty.")
		}
		return n
	}
	size := func(name string) cost.Bytes {
		text := strings.TrimSpace(c.FormValue(name))
		n, unreadable := cost.ParseBytes(text)
		if text != "" && unreadable != nil && err == nil {
			err = fault.InField(name, "%s", fault.From(unreadable).Message)
		}
		return n
	}
	limit = governance.Limit{Scope: models.LimitScope(c.FormValue("scope")), Name: c.FormValue("name"), Values: governance.Values{
		PerSecond: number("queries_per_second"), Concurrent: number("concurrent_queries"), LongestRange: c.FormValue("longest_range"),
		RowsScanned: number("rows_scanned"), RunTime: c.FormValue("run_time"), Memory: size("memory"), ResultSize: size("result_size"),
	}}
	return limit, err
}

func (h *Handlers) showQueryLimits(c echo.Context, form views.Form, status int) error {
	limits, err := h.governance.Limits(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.QueryLimitsPage(limits, h.governance.Ceilings(), h.governance.Logs(), form))
}

// AdvisorPage shows what a table's query log suggests.
func (h *Handlers) AdvisorPage(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	advice, err := h.advisor.Advise(ctx, who, name)
	if err != nil {
		return err
	}
	table, err := h.tables.Get(ctx, who, name)
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.AdvisorPage(table, advice))
}

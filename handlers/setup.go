package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

const firstTable = "logs"

// Setup does for a script what the setup link does for a person.
func (h *Handlers) Setup(c echo.Context) error {
	var req accounts.SetupRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	result, err := h.setUp(c.Request().Context(), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, result)
}

// SetupPage is where the one-time link leads. Opened again later, it leads to the portal.
func (h *Handlers) SetupPage(c echo.Context) error {
	token := c.QueryParam("token")
	err := h.accounts.CheckSetup(c.Request().Context(), token)
	if fault.Is(err, fault.Conflict) {
		return seeOther(c, "/")
	}
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.SetupPage(token, views.Form{}))
}

// SubmitSetup makes the administrator and signs them in.
func (h *Handlers) SubmitSetup(c echo.Context) error {
	var req accounts.SetupRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	result, err := h.setUp(c.Request().Context(), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.render(c, status, views.SetupPage(req.Token, form))
	}
	h.sessions.Start(c, result.Session)
	return seeOther(c, "/")
}

// setUp succeeds even if the first table fails: the link is spent by then, and the start page offers to make one.
func (h *Handlers) setUp(ctx context.Context, req accounts.SetupRequest) (accounts.SetupResult, error) {
	result, err := h.accounts.Setup(ctx, req)
	if err != nil {
		return result, err
	}
	if _, err := h.tables.Create(ctx, result.Principal, tables.Request{Name: firstTable, Team: result.Team}); err != nil {
		h.log.Warn("the first table could not be created", "err", err)
	}
	return result, nil
}

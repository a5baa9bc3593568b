package handlers

import (
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// TablePage shows what a table holds, how to send to it, and its settings.
func (h *Handlers) TablePage(c echo.Context) error {
	return h.showTable(c, http.StatusOK, views.TableDetail{FieldFilter: c.QueryParam("field"), Saved: c.QueryParams().Has("saved")})
}

// SubmitToken makes an ingest token. It answers with the page itself, as the secret must not go into an address.
func (h *Handlers) SubmitToken(c echo.Context) error {
	var req accounts.TokenRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	token, err := h.accounts.CreateToken(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return h.refuseOnTable(c, err)
	}
	return h.showTable(c, http.StatusCreated, views.TableDetail{NewToken: &token})
}

// SubmitRevokeToken deletes an ingest token.
func (h *Handlers) SubmitRevokeToken(c echo.Context) error {
	if err := h.accounts.RevokeToken(c.Request().Context(), principal(c), c.Param("table"), c.Param("token")); err != nil {
		return err
	}
	return seeOther(c, views.TableURL(c.Param("table"))+"#tokens")
}

// SubmitRetention changes the retention. If that would delete lines, it asks first: 3 is one slip away from 30.
func (h *Handlers) SubmitRetention(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	days, err := parseRetention(c.FormValue("retention_days"))
	if err != nil {
		return h.refuseOnTable(c, err)
	}
	if *days > 0 && c.FormValue("confirmed") == "" {
		span, err := h.search.Span(ctx, who, search.Scope{Table: name})
		if err != nil {
			return h.refuseOnTable(c, err)
		}
		if !span.Oldest.IsZero() && time.Since(span.Oldest).Hours()/24 > float64(*days) {
			return h.showTable(c, http.StatusOK, views.TableDetail{Form: sent(c), ShortenTo: *days})
		}
	}
	if _, err := h.tables.Update(ctx, who, name, tables.Request{RetentionDays: days}); err != nil {
		return h.refuseOnTable(c, err)
	}
	return seeOther(c, views.TableURL(name)+"?saved")
}

// SubmitDeleteTable deletes a table once its name has been typed.
func (h *Handlers) SubmitDeleteTable(c echo.Context) error {
	name := c.Param("table")
	if strings.TrimSpace(c.FormValue("confirm")) != name {
		return h.refuseOnTable(c, fault.InField("confirm", "That is not this table's name, so nothing was deleted."))
	}
	if err := h.tables.Delete(c.Request().Context(), principal(c), name); err != nil {
		return h.refuseOnTable(c, err)
	}
	return seeOther(c, "/tables")
}

func (h *Handlers) refuseOnTable(c echo.Context, err error) error {
	if fault.Is(err, fault.Forbidden) {
		return err // the page has no such form for this caller
	}
	form, status := h.refused(c, err)
	return h.showTable(c, status, views.TableDetail{Form: form})
}

func (h *Handlers) showTable(c echo.Context, status int, view views.TableDetail) (err error) {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	if view.Table.Role == "" {
		return h.render(c, status, views.SharedTablePage(view.Table))
	}
	if view.Table.Role == models.Owner {
		if view.Tokens, err = h.accounts.Tokens(ctx, who, name); err != nil {
			return err
		}
	}
	if view.Fields, err = h.search.Fields(ctx, who, search.Scope{Table: name}); err != nil {
		return err
	}
	return h.render(c, status, views.TablePage(view))
}

package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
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

// SubmitDeleteTable drops a table once its name has been typed.
func (h *Handlers) SubmitDeleteTable(c echo.Context) error {
	name := c.Param("table")
	if strings.TrimSpace(c.FormValue("confirm")) != name {
		return h.refuseOnTable(c, fault.InField("confirm", "That is not this table's name, so nothing was dropped."))
	}
	if err := h.tables.Delete(c.Request().Context(), principal(c), name); err != nil {
		return h.refuseOnTable(c, err)
	}
	return seeOther(c, views.DroppedTablesURL)
}

func (h *Handlers) refuseOnTable(c echo.Context, err error) error {
	return h.refuseOwnersForm(c, err, func(form views.Form, status int) error { return h.showTable(c, status, views.TableDetail{Form: form}) })
}

// refuseOwnersForm shows a form again with what is wrong, unless the page has no such form for this caller.
func (h *Handlers) refuseOwnersForm(c echo.Context, err error, show func(views.Form, int) error) error {
	if fault.Is(err, fault.Forbidden) {
		return err
	}
	return show(h.refused(c, err))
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
		if view.Readers, err = h.alerts.ReadersOf(ctx, who, name); err != nil {
			return err
		}
		if view.Tokens, err = h.accounts.Tokens(ctx, who, name); err != nil {
			return err
		}
	}
	if view.Fields, err = h.search.Fields(ctx, who, search.Scope{Table: name}); err != nil {
		return err
	}
	return h.render(c, status, views.TablePage(view))
}

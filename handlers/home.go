package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

// lastTableCookie is written by the pages' script.
const lastTableCookie = "logbay_table"

// Home leads to the search of the table that was used last, or else of the first.
func (h *Handlers) Home(c echo.Context) error {
	list, err := h.tables.Names(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	if len(list) == 0 {
		return h.TablesPage(c)
	}
	last := slices.IndexFunc(list, func(t tables.Table) bool { return t.Name == cookieValue(c, lastTableCookie) })
	return seeOther(c, views.SearchURL(list[max(last, 0)].Name))
}

// TablesPage lists the caller's tables, or says how to get one.
func (h *Handlers) TablesPage(c echo.Context) error {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	list, err := h.tables.List(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	offers, err := h.sharing.Offers(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.TablesPage(me, list, offers))
}

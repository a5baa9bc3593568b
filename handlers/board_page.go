package handlers

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// lookAt reads a view from an address. Its zone is the browser's unless the address names one.
func (h *Handlers) lookAt(c echo.Context, board dashboards.Board, parameters url.Values) (page views.Board, status int) {
	page, status = views.Board{Board: board, Zone: parameters.Get("tz")}, http.StatusOK
	parameters = maps.Clone(parameters)
	parameters.Set("tz", cmp.Or(page.Zone, alertClock(c).Zone.String()))
	var err error
	if page.View, err = h.boards.View(board, parameters); err != nil {
		page.Problem, status = h.explain(c, err)
	}
	return page, status
}

// editableTeams are those in which the caller may make a board.
func (h *Handlers) editableTeams(c echo.Context) ([]access.TeamRole, error) {
	me, err := h.accounts.Me(c.Request().Context(), principal(c))
	return slices.DeleteFunc(slices.Clone(me.Teams), func(team access.TeamRole) bool { return team.Role == models.Viewer }), err
}

// BoardPage shows a team's board or a table's overview. Its script then asks for each panel as a part.
func (h *Handlers) BoardPage(c echo.Context) error {
	if c.QueryParam("part") == "panel" {
		return h.panelPart(c)
	}
	board, err := h.boardOf(c)
	if err != nil {
		return err
	}
	page, status := h.lookAt(c, board, c.QueryParams())
	if page.Teams, err = h.editableTeams(c); err != nil {
		return err
	}
	if panel, err := board.Panel(c.QueryParam("panel")); err == nil {
		page.Enlarged = panel.ID
	}
	h.noteOpened(c, board, page.View)
	if c.QueryParam("read") == "true" && page.Problem == nil {
		page.Read = map[string]views.Panel{}
		for i, reading := range h.boards.ReadAll(c.Request().Context(), principal(c), board, page.View) {
			page.Read[board.Panels[i].ID], _ = h.shownPanel(c, page, board.Panels[i], reading)
		}
	}
	if wantsFragment(c) {
		return h.render(c, status, views.BoardView(page))
	}
	return h.render(c, status, views.BoardPage(page))
}

func (h *Handlers) panelPart(c echo.Context) error {
	board, panel, err := h.panelOf(c, c.QueryParam("panel"))
	if err != nil {
		return err
	}
	page, _ := h.lookAt(c, board, c.QueryParams())
	shown, status := h.readPanel(c, page, panel)
	return h.render(c, status, views.PanelBody(shown))
}

func (h *Handlers) readPanel(c echo.Context, page views.Board, panel models.Panel) (views.Panel, int) {
	if page.Problem != nil {
		return h.shownPanel(c, page, panel, dashboards.Reading{Err: page.Problem})
	}
	data, err := h.boards.Read(c.Request().Context(), principal(c), page.Board, panel, page.View)
	return h.shownPanel(c, page, panel, dashboards.Reading{Data: data, Err: err})
}

func (h *Handlers) shownPanel(c echo.Context, page views.Board, panel models.Panel, reading dashboards.Reading) (shown views.Panel, status int) {
	shown, status = views.Panel{Panel: panel, Data: reading.Data, Board: page}, http.StatusOK
	if reading.Err != nil {
		shown.Problem, status = h.explain(c, reading.Err)
	}
	return shown, status
}

package handlers

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// BoardsPage lists the boards or, with the parameter add, those that can take a panel.
func (h *Handlers) BoardsPage(c echo.Context) error {
	return h.showBoards(c, http.StatusOK, views.Form{})
}

func (h *Handlers) showBoards(c echo.Context, status int, form views.Form) (err error) {
	ctx, who, list := c.Request().Context(), principal(c), views.BoardList{Form: form, Add: panelToAdd(c)}
	if list.Boards, err = h.boards.List(ctx, who, ""); err != nil {
		return err
	}
	list.Boards = slices.DeleteFunc(list.Boards, func(board dashboards.Board) bool { return list.Add != nil && !board.MayChange })
	if list.Tables, err = h.tables.Names(ctx, who); err != nil {
		return err
	}
	if list.Teams, err = h.editableTeams(c); err != nil {
		return err
	}
	return h.render(c, status, views.BoardsPage(list))
}

// panelToAdd is nil unless the caller comes from a search. It is the editor's parameters, which name the new panel as one.
func panelToAdd(c echo.Context) url.Values {
	if panel := c.FormValue("add"); panel != "" {
		return url.Values{"add": {panel}}
	}
	return nil
}

// SubmitBoard makes an empty board.
func (h *Handlers) SubmitBoard(c echo.Context) error {
	if err := bindForm(c, &struct{}{}); err != nil {
		return err
	}
	spec := dashboards.Spec{Name: c.FormValue("name"), Team: c.FormValue("team"), BoardDefinition: models.BoardDefinition{Table: c.FormValue("table")}}
	board, err := h.boards.Create(c.Request().Context(), principal(c), spec)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showBoards(c, status, form)
	}
	if add := panelToAdd(c); add != nil {
		return seeOther(c, board.Path()+"/panel?"+add.Encode())
	}
	return seeOther(c, board.Path())
}

// CopyBoardPage shows the form for a copy, and takes it.
func (h *Handlers) CopyBoardPage(c echo.Context) (err error) {
	var page views.Board
	if page.Board, err = h.boardOf(c); err != nil {
		return err
	}
	if page.Teams, err = h.editableTeams(c); err != nil {
		return err
	}
	if c.Request().Method != http.MethodPost {
		return h.render(c, http.StatusOK, views.CopyBoardPage(page, views.Form{}))
	}
	made, err := h.boards.Create(c.Request().Context(), principal(c), page.Copy(c.FormValue("name"), c.FormValue("team")))
	if err != nil {
		form, status := h.refused(c, err)
		return h.render(c, status, views.CopyBoardPage(page, form))
	}
	return seeOther(c, made.Path())
}

// BoardSettingsPage shows the form for a board's name, table and variables.
func (h *Handlers) BoardSettingsPage(c echo.Context) error {
	board, err := h.boardOf(c)
	if err != nil {
		return err
	}
	values := url.Values{"name": {board.Name}, "description": {board.Description}, "table": {board.Table}, "version": {strconv.Itoa(board.Version)}}
	flatten(values, "variables", board.Variables)
	return h.showBoardSettings(c, http.StatusOK, board, views.Form{Values: values})
}

func (h *Handlers) showBoardSettings(c echo.Context, status int, board dashboards.Board, form views.Form) error {
	readable, err := h.tables.Names(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.BoardSettingsPage(board, readable, form))
}

// SubmitBoardSettings saves that form. A variable keeps its default values.
func (h *Handlers) SubmitBoardSettings(c echo.Context) error {
	board, err := h.boardOf(c)
	if err != nil {
		return err
	}
	spec := board.Spec
	spec.Name, spec.Description, spec.Table, spec.Variables = c.FormValue("name"), c.FormValue("description"), c.FormValue("table"), nil
	spec.Version, _ = strconv.Atoi(c.FormValue("version"))
	for i := range views.Items(sent(c).Values, "variables") {
		typed := func(key string) string { return strings.TrimSpace(c.FormValue(views.ItemName("variables", i, key))) }
		variable := models.BoardVariable{Field: typed("field"), Label: typed("label"), Table: typed("table")}
		if at := slices.IndexFunc(board.Variables, func(old models.BoardVariable) bool { return old.Field == variable.Field }); at >= 0 {
			variable.Default = board.Variables[at].Default
		}
		if variable.Field != "" {
			spec.Variables = append(spec.Variables, variable)
		}
	}
	if _, err = h.boards.Update(c.Request().Context(), principal(c), board.ID, spec); err == nil {
		return seeOther(c, board.Path())
	}
	form, status := h.refused(c, err)
	if form.Error.Field == "version" && form.Error.Code == fault.Conflict {
		form.Error = warnedOfOverwriting(form.Error)
		form.Values.Set("version", strconv.Itoa(board.Version))
	}
	return h.showBoardSettings(c, status, board, form)
}

// warnedOfOverwriting goes with a form that now names the other editor's version.
func warnedOfOverwriting(conflict *fault.Error) *fault.Error {
	return fault.New(fault.Conflict, "%s What you typed is still here. Save again to replace their change, or open the board to see it.", conflict.Message)
}

// SubmitBoardView makes the view in the address the one that the board opens with.
func (h *Handlers) SubmitBoardView(c echo.Context) error {
	board, err := h.boardOf(c)
	if err != nil {
		return err
	}
	page, _ := h.lookAt(c, board, c.QueryParams())
	spec := page.View.AsDefault(board.Spec)
	spec.Version, _ = strconv.Atoi(c.FormValue("version"))
	if _, err := h.boards.Update(c.Request().Context(), principal(c), board.ID, spec); err != nil {
		return err
	}
	return seeOther(c, board.Path())
}

// SubmitDeleteBoard deletes a board.
func (h *Handlers) SubmitDeleteBoard(c echo.Context) error {
	if err := h.boards.Delete(c.Request().Context(), principal(c), boardID(c)); err != nil {
		return err
	}
	return seeOther(c, views.BoardsURL)
}

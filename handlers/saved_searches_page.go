package handlers

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/saved"
	"github.com/logbay/logbay/views"
)

// SavedSearchesPage lists the saved searches. With id, search or both, it is the form that renames, saves or updates one.
func (h *Handlers) SavedSearchesPage(c echo.Context) error {
	if values := c.QueryParams(); values.Has("id") || values.Has("search") {
		return h.showSaveForm(c, views.Form{Values: url.Values{"id": values["id"], "search": values["search"]}}, http.StatusOK)
	}
	searches, err := h.saved.List(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.SavedSearchesPage(searches))
}

// SubmitSavedSearch takes that form, and leads back to where it was opened.
func (h *Handlers) SubmitSavedSearch(c echo.Context) error {
	var form struct {
		ID     string `form:"id"`
		Name   string `form:"name"`
		Team   string `form:"team"`
		Search string `form:"search"`
	}
	if err := bindForm(c, &form); err != nil {
		return err
	}
	var req saved.Request
	parameters, err := url.ParseQuery(form.Search)
	if err != nil {
		return unreadable(err, "The form has lost its search. Go back to the search, and save it again.")
	} else if form.Search != "" {
		req = saved.RequestFor(parameters)
	}
	req.Name, req.Team = &form.Name, &form.Team
	var search saved.Search
	if form.ID == "" {
		search, err = h.saved.Create(c.Request().Context(), principal(c), req)
	} else {
		search, err = h.saved.Update(c.Request().Context(), principal(c), parseID(form.ID), req)
	}
	switch {
	case err != nil:
		refused, status := h.refused(c, err)
		return h.showSaveForm(c, refused, status)
	case form.Search == "":
		return seeOther(c, views.SavedSearchesURL)
	}
	return seeOther(c, views.SavedSearchURL(search)+"#saved-menu")
}

// SubmitDeleteSavedSearch deletes a saved search.
func (h *Handlers) SubmitDeleteSavedSearch(c echo.Context) error {
	if err := h.saved.Delete(c.Request().Context(), principal(c), parseID(c.Param("search"))); err != nil {
		return err
	}
	return seeOther(c, views.SavedSearchesURL)
}

func (h *Handlers) showSaveForm(c echo.Context, form views.Form, status int) (err error) {
	ctx, who := c.Request().Context(), principal(c)
	view := views.SaveForm{Form: form}
	if view.Teams, err = h.accounts.Teams(ctx, who); err != nil {
		return err
	}
	if id := form.Values.Get("id"); id != "" {
		searches, err := h.saved.List(ctx, who)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(searches, func(search saved.Search) bool { return search.ID == parseID(id) })
		if at < 0 {
			return saved.NotFound()
		}
		view.Existing = searches[at]
	}
	return h.render(c, status, views.SaveSearchPage(view))
}

func (h *Handlers) savedPart(c echo.Context, view views.Search) (templ.Component, error) {
	searches, err := h.saved.List(c.Request().Context(), principal(c))
	return views.SavedSearchList(view, searches), err
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/saved"
	"github.com/logbay/logbay/views"
)

// savedAnswer is a saved search, and the path of the page that shows it.
type savedAnswer struct {
	saved.Search
	URL string `json:"url"`
}

func answerSaved(search saved.Search) savedAnswer {
	return savedAnswer{search, views.SavedSearchURL(search)}
}

// ListSavedSearches lists the caller's, and those of their teams.
func (h *Handlers) ListSavedSearches(c echo.Context) error {
	searches, err := h.saved.List(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	answers := make([]savedAnswer, len(searches))
	for i, search := range searches {
		answers[i] = answerSaved(search)
	}
	return sendList(c, "saved_searches", answers)
}

// CreateSavedSearch saves a search.
func (h *Handlers) CreateSavedSearch(c echo.Context) error {
	var req saved.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	search, err := h.saved.Create(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, answerSaved(search))
}

// UpdateSavedSearch changes the keys that the body has.
func (h *Handlers) UpdateSavedSearch(c echo.Context) error {
	var req saved.Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	search, err := h.saved.Update(c.Request().Context(), principal(c), parseID(c.Param("search")), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, answerSaved(search))
}

// DeleteSavedSearch deletes a saved search.
func (h *Handlers) DeleteSavedSearch(c echo.Context) error {
	if err := h.saved.Delete(c.Request().Context(), principal(c), parseID(c.Param("search"))); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

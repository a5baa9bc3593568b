package handlers

import (
	"context"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/views"
)

// Hints says why a search finds nothing, or what it misses.
func (h *Handlers) Hints(c echo.Context) error { return answerQuery(c, h.search.Hints) }

// Complete suggests what could be typed at the caret.
func (h *Handlers) Complete(c echo.Context) error { return answerQuery(c, h.search.Complete) }

func (h *Handlers) hintsPart(c echo.Context, view views.Search) (templ.Component, error) {
	hints, err := h.search.Hints(c.Request().Context(), principal(c), inZone(view).Scope)
	return views.Hints(view, hints), err
}

// retryAsPhrase runs text that was pasted from a log again, as a phrase. It takes the error of the search as typed,
// and returns the one to show. The phrase becomes the view's query, so that every link and part follows it.
func (h *Handlers) retryAsPhrase(ctx context.Context, who access.Principal, view *views.Search, typedErr error) error {
	if view.Options.Get(views.AsTyped) == views.AsTypedMark(view.Request.Query) {
		return typedErr
	}
	view.Options.Del(views.AsTyped)
	if view.Request.Cursor != "" || typedErr != nil && fault.From(typedErr).Position == 0 {
		return typedErr
	}
	req := inZone(*view)
	rereadings, err := h.search.Rereadings(ctx, who, req.Scope, len(view.Result.Rows) > 0)
	if err != nil {
		return err
	}
	for _, rereading := range rereadings {
		req.Query = rereading.Query
		// A guess that fails is no reason to hide the answer to what was typed.
		if result, err := h.search.Run(ctx, who, req); err == nil && (rereading.Sure || len(result.Rows) > 0) {
			view.Rerun, view.Request.Query, view.Result, view.Counting = view.Request.Query, req.Query, result, nil
			return nil
		}
	}
	return typedErr
}

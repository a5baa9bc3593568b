package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/search"
)

// answerQuery binds a request from the address, and answers with what a use case makes of it.
func answerQuery[Request, Answer any](c echo.Context, useCase func(context.Context, access.Principal, Request) (Answer, error)) error {
	var req Request
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	answer, err := useCase(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, answer)
}

// answerList is answerQuery for a list, which goes under key.
func answerList[Request, Item any](c echo.Context, key string, useCase func(context.Context, access.Principal, Request) ([]Item, error)) error {
	return answerQuery(c, func(ctx context.Context, who access.Principal, req Request) (map[string][]Item, error) {
		items, err := useCase(ctx, who, req)
		return listOf(key, items), err
	})
}

// Search returns one page of lines.
func (h *Handlers) Search(c echo.Context) error { return answerQuery(c, h.search.Run) }

// Values returns the most frequent values of a field.
func (h *Handlers) Values(c echo.Context) error { return answerList(c, "values", h.search.Values) }

// Fields lists the fields that a table has seen.
func (h *Handlers) Fields(c echo.Context) error { return answerList(c, "fields", h.search.Fields) }

// Context returns a line with those around it.
func (h *Handlers) Context(c echo.Context) error { return answerQuery(c, h.search.Context) }

// Trace returns a page of the lines of one trace or request, from every table.
func (h *Handlers) Trace(c echo.Context) error {
	return answerQuery(c, func(ctx context.Context, who access.Principal, req search.TraceRequest) (search.Result, error) {
		found, err := h.search.Trace(ctx, who, req)
		if err != nil {
			return search.Result{}, err
		}
		return h.search.Run(ctx, who, found)
	})
}

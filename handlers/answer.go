package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
)

// listPageRows is how many users, teams or members a page shows.
const listPageRows = 50

// answerJSON reads the body as call's request, and answers with its result.
func answerJSON[Request any](c echo.Context, status int, call func(Request) (any, error)) error {
	var req Request
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	result, err := call(req)
	if err != nil {
		return err
	}
	return sendJSON(c, status, result)
}

// noContent answers a call that has no result.
func noContent(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func sendTeamList[T any](c echo.Context, key string, list func(context.Context, access.Principal, string) ([]T, error)) error {
	items, err := list(c.Request().Context(), principal(c), c.Param("team"))
	if err != nil {
		return err
	}
	return sendList(c, key, items)
}

func sendListing[T any](c echo.Context, key string, find func(context.Context, access.Principal, accounts.ListRequest) (accounts.Listing[T], error)) error {
	var req accounts.ListRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	page, err := find(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, map[string]any{key: append([]T{}, page.Items...), "total": page.Matching})
}

// listPageOf is the page of a list that the address asks for.
func listPageOf(c echo.Context) (req accounts.ListRequest, err error) {
	err = bindQuery(c, &req)
	req.Limit = listPageRows
	return req, err
}

// absolute completes a link that only the caller gets, so the host that they used will do.
func (h *Handlers) absolute(c echo.Context, path string) string { return h.frame(c).BaseURL + path }

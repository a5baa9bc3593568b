package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/views"
)

// refused returns the form that was sent, with what was typed and what is wrong with it, and the status to show it under.
func (h *Handlers) refused(c echo.Context, err error) (views.Form, int) {
	f, status := h.explain(c, err)
	return views.Form{Action: c.Request().URL.Path, Values: c.Request().PostForm, Error: f}, status
}

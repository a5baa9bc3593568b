package handlers

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/views"
)

// sent returns the form that was sent, with what was typed.
func sent(c echo.Context) views.Form {
	return views.Form{Values: c.Request().PostForm}
}

// refused is sent, with what is wrong with the form and the status to show it under.
func (h *Handlers) refused(c echo.Context, err error) (form views.Form, status int) {
	form = sent(c)
	form.Error, status = h.explain(c, err)
	return form, status
}

func parseRetention(text string) (*int, error) {
	days, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return nil, fault.InField("retention_days", "Enter a whole number of days, or 0 to keep lines for ever.")
	}
	return &days, nil
}

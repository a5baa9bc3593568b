package handlers

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

// SubmitSpeed sets a table's time rounding and sampling.
func (h *Handlers) SubmitSpeed(c echo.Context) error {
	var err error
	// number takes the separators with which the page itself writes numbers. An empty field gives the default.
	number := func(name string) *int {
		value, unreadable := strconv.Atoi(cmp.Or(strings.NewReplacer(",", "", " ", "").Replace(c.FormValue(name)), "0"))
		if unreadable != nil && err == nil {
			err = fault.InField(name, "Enter a whole number, or leave this empty.")
		}
		return &value
	}
	req := tables.Request{
		TimeRoundingSeconds: number("time_rounding_seconds"),
		SampledCharts:       new(c.FormValue("sampled_charts") != ""), SampleAbove: number("sample_above"),
	}
	if err == nil {
		_, err = h.tables.Update(c.Request().Context(), principal(c), c.Param("table"), req)
	}
	if err != nil {
		return h.refuseOnTable(c, err)
	}
	return seeOther(c, views.TableURL(c.Param("table"))+"?saved#speed")
}

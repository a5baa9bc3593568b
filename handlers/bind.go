package handlers

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
)

// bindQuery fills the fields of req that are tagged param or query. It leaves the body alone.
func bindQuery(c echo.Context, req any) error {
	binder := echo.DefaultBinder{}
	if err := binder.BindPathParams(c, req); err != nil {
		return err
	}
	err := binder.BindQueryParams(c, req)
	if err == nil {
		return nil
	}
	// The binder does not say which parameter it stumbled on, so each is tried alone.
	for name, values := range c.QueryParams() {
		alone := &http.Request{URL: &url.URL{RawQuery: url.Values{name: values}.Encode()}}
		if bad, ok := errors.AsType[*strconv.NumError](binder.BindQueryParams(c.Echo().NewContext(alone, nil), req)); ok {
			return fault.InField(name, "The parameter %s must be %s, and %.40q is not.", name, wantedInstead(bad), bad.Num)
		}
	}
	return err
}

func wantedInstead(bad *strconv.NumError) string {
	switch {
	case bad.Func == "ParseBool":
		return "true or false"
	case errors.Is(bad, strconv.ErrRange):
		return "a number of a usual size"
	default:
		return "a whole number"
	}
}

// bindForm fills the fields of req that are tagged form.
func bindForm(c echo.Context, req any) error {
	if err := (&echo.DefaultBinder{}).BindBody(c, req); err != nil {
		return unreadable(err, "The form could not be read. Reload the page and send it again.")
	}
	return nil
}

// unreadable blames the body for err, unless err already says what was wrong with it.
func unreadable(err error, message string) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	return fault.Wrap(err, fault.Invalid, "%s", message)
}

// parseID turns what is no number into an id that nothing has.
func parseID(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

package web

import (
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
)

// decodeURL makes up for two things that would give a wrong answer in silence. Echo leaves path
// parameters escaped if the client's escaping is not Go's own, and Go drops a query parameter that it cannot read.
func decodeURL(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		address := c.Request().URL
		if address.RawPath != "" {
			values := c.ParamValues()
			for i, value := range values {
				values[i], _ = url.PathUnescape(value) // the server has already parsed the whole path
			}
			c.SetParamValues(values...)
		}

		address.RawQuery = strings.ReplaceAll(address.RawQuery, ";", "%3B")
		if _, err := url.ParseQuery(address.RawQuery); err != nil {
			return unreadableQuery(address.RawQuery)
		}
		return next(c)
	}
}

func unreadableQuery(query string) error {
	for pair := range strings.SplitSeq(query, "&") {
		if _, err := url.QueryUnescape(pair); err != nil {
			name, _, _ := strings.Cut(pair, "=")
			return fault.InField(name, "The parameter %.40q is not URL-encoded. Write a percent sign as %%25.", name)
		}
	}
	return fault.New(fault.Invalid, "The address has too many parameters. Send fewer.")
}

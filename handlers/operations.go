package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
)

// Health says that the process lives.
func (h *Handlers) Health(c echo.Context) error {
	return c.String(http.StatusOK, "ok\n")
}

// Ready says whether Logbay can store and search. Anyone may ask, so it keeps the cause to itself.
func (h *Handlers) Ready(c echo.Context) error {
	if err := h.ready(c.Request().Context()); err != nil {
		f, status := h.explain(c, fault.Wrap(err, fault.Busy, "Logbay cannot store or search just now. The server's log says why."))
		return c.String(status, f.Message+"\n")
	}
	return c.String(http.StatusOK, "ready\n")
}

// Metrics is for Prometheus.
func (h *Handlers) Metrics(c echo.Context) error {
	h.metrics.ServeHTTP(c.Response(), c.Request())
	return nil
}

// Static serves the style sheets, scripts and images.
func (h *Handlers) Static(c echo.Context) error {
	h.assets.ServeHTTP(c.Response(), c.Request())
	return nil
}

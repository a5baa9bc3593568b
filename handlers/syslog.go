package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/syslog"
)

// ListSyslogListeners lists the listeners, and how each is doing.
func (h *Handlers) ListSyslogListeners(c echo.Context) error {
	listeners, err := h.syslog.List(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "listeners", listeners)
}

// GetSyslogListener returns one listener, with the configuration that has rsyslog forward to it.
func (h *Handlers) GetSyslogListener(c echo.Context) error {
	listener, err := h.syslog.Get(c.Request().Context(), principal(c), c.Param("listener"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, struct {
		syslog.Listener
		Rsyslog string `json:"rsyslog"`
	}{listener, listener.Rsyslog(h.frame(c).Host())})
}

// CreateSyslogListener opens a port for a table.
func (h *Handlers) CreateSyslogListener(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req syslog.Request) (any, error) {
		return h.syslog.Create(c.Request().Context(), principal(c), req)
	})
}

// ChangeSyslogListener changes a listener's table, domain, zone, senders or certificates.
func (h *Handlers) ChangeSyslogListener(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(change syslog.Change) (any, error) {
		return h.syslog.Update(c.Request().Context(), principal(c), c.Param("listener"), change)
	})
}

// DeleteSyslogListener closes a port.
func (h *Handlers) DeleteSyslogListener(c echo.Context) error {
	return noContent(c, h.syslog.Delete(c.Request().Context(), principal(c), c.Param("listener")))
}

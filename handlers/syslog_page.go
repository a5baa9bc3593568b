package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/syslog"
	"github.com/logbay/logbay/views"
)

// SyslogPage lists the listeners.
func (h *Handlers) SyslogPage(c echo.Context) error {
	return h.showSyslog(c, views.Form{}, http.StatusOK)
}

// SubmitSyslogListener adds a listener.
func (h *Handlers) SubmitSyslogListener(c echo.Context) error {
	var form listenerForm
	if err := bindForm(c, &form); err != nil {
		return err
	}
	added, err := h.syslog.Create(c.Request().Context(), principal(c), syslog.Request{Protocol: form.Protocol, Address: form.Address, Change: form.change()})
	if err != nil {
		refused, status := h.refused(c, err)
		return h.showSyslog(c, refused, status)
	}
	return seeOther(c, views.ListenerPlace(added.ID))
}

// SyslogListenerPage is the form that changes a listener.
func (h *Handlers) SyslogListenerPage(c echo.Context) error {
	return h.showSyslogListener(c, views.Form{}, http.StatusOK)
}

// SubmitSyslogListenerChange changes a listener.
func (h *Handlers) SubmitSyslogListenerChange(c echo.Context) error {
	var form listenerForm
	if err := bindForm(c, &form); err != nil {
		return err
	}
	changed, err := h.syslog.Update(c.Request().Context(), principal(c), c.Param("listener"), form.change())
	if err != nil {
		refused, status := h.refused(c, err)
		return h.showSyslogListener(c, refused, status)
	}
	return seeOther(c, views.ListenerPlace(changed.ID))
}

// SubmitSyslogListenerDeletion deletes a listener.
func (h *Handlers) SubmitSyslogListenerDeletion(c echo.Context) error {
	if err := h.syslog.Delete(c.Request().Context(), principal(c), c.Param("listener")); err != nil {
		return err
	}
	return seeOther(c, views.SyslogURL)
}

type listenerForm struct {
	Protocol    string `form:"protocol"`
	Address     string `form:"address"`
	Table       string `form:"table"`
	Domain      string `form:"domain"`
	Zone        string `form:"tz"`
	Allow       string `form:"allow"`
	Certificate string `form:"certificate"`
	Key         string `form:"key"`
	ClientCA    string `form:"client_ca"`
}

func (f listenerForm) change() syslog.Change {
	change := syslog.Change{Table: &f.Table, Domain: &f.Domain, Zone: &f.Zone, Allow: &[]string{f.Allow}, Key: &f.Key, ClientCA: &f.ClientCA}
	if strings.TrimSpace(f.Certificate) != "" {
		change.Certificate = &f.Certificate
	}
	return change
}

func (h *Handlers) showSyslog(c echo.Context, form views.Form, status int) error {
	listeners, err := h.syslog.List(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	tables, err := h.syslog.Tables(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.SyslogPage(listeners, tables, form))
}

func (h *Handlers) showSyslogListener(c echo.Context, form views.Form, status int) error {
	listener, err := h.syslog.Get(c.Request().Context(), principal(c), c.Param("listener"))
	if err != nil {
		return err
	}
	tables, err := h.syslog.Tables(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return h.render(c, status, views.SyslogListenerPage(listener, tables, form))
}

package handlers

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/views"
)

// ChannelsPage lists a team's channels or, under a channel's name, shows that one.
func (h *Handlers) ChannelsPage(c echo.Context) error {
	return h.showChannels(c, views.Channels{}, http.StatusOK)
}

func (h *Handlers) showChannels(c echo.Context, view views.Channels, status int) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("channel")
	err := h.loadChannels(c, &view, access.Read)
	if err == nil {
		err = bindQuery(c, &view.Request)
	}
	if err != nil {
		return err
	}
	view.Request.Channel, view.Request.Limit = name, listPageRows+1
	if view.Log, err = h.channels.Deliveries(ctx, who, view.Team, view.Request); err != nil {
		return err
	}
	if view.Older = len(view.Log) > listPageRows; view.Older {
		view.Log = view.Log[:listPageRows]
	}
	if name == "" {
		return h.render(c, status, views.ChannelsPage(view))
	}
	if view.Channel, err = h.channels.Get(ctx, who, view.Team, name); err != nil {
		return err
	}
	return h.render(c, status, views.ChannelPage(view))
}

func (h *Handlers) loadChannels(c echo.Context, view *views.Channels, action access.Action) error {
	team, err := h.channels.Team(c.Request().Context(), principal(c), action, c.Param("team"))
	if err != nil {
		return err
	}
	view.Team, view.Role, view.Types = team.Name, team.Role, h.channels.Types()
	view.All, err = h.channels.List(c.Request().Context(), principal(c), team.Name)
	return err
}

// NewChannelPage is the form for a channel of the type in the address.
func (h *Handlers) NewChannelPage(c echo.Context) error {
	return h.showNewChannel(c, views.Form{}, http.StatusOK)
}

func (h *Handlers) showNewChannel(c echo.Context, form views.Form, status int) error {
	view := views.Channels{Form: form, Channel: channels.Channel{Type: c.QueryParam("type")}}
	if err := h.loadChannels(c, &view, access.Write); err != nil {
		return err
	}
	if _, err := notify.TypeNamed(view.Channel.Type); err != nil {
		return err
	}
	return h.render(c, status, views.NewChannelPage(view))
}

// SubmitNewChannel takes that form.
func (h *Handlers) SubmitNewChannel(c echo.Context) error {
	var channel channels.Channel
	req, err := channelFromForm(c)
	if req.Type = new(c.QueryParam("type")); err == nil {
		channel, err = h.channels.Create(c.Request().Context(), principal(c), c.Param("team"), req)
	}
	if err != nil {
		form, status := h.refused(c, err)
		return h.showNewChannel(c, form, status)
	}
	return seeOther(c, views.ChannelURL(channel.Team, channel.Name))
}

// SubmitChannel changes a channel's settings.
func (h *Handlers) SubmitChannel(c echo.Context) error {
	var channel channels.Channel
	req, err := channelFromForm(c)
	if err == nil {
		channel, err = h.channels.Update(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel"), req)
	}
	if err != nil {
		return h.refuseChannel(c, err)
	}
	return seeOther(c, views.ChannelURL(channel.Team, channel.Name))
}

// SubmitTestChannel sends an example, and shows how that went.
func (h *Handlers) SubmitTestChannel(c echo.Context) error {
	trial, err := h.channels.Test(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel"))
	if err != nil {
		return h.refuseChannel(c, err)
	}
	return h.showChannels(c, views.Channels{Trial: &trial}, http.StatusOK)
}

// SubmitDeleteChannel deletes a channel.
func (h *Handlers) SubmitDeleteChannel(c echo.Context) error {
	if err := h.channels.Delete(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel")); err != nil {
		return h.refuseChannel(c, err)
	}
	return seeOther(c, views.ChannelsURL(c.Param("team")))
}

func (h *Handlers) refuseChannel(c echo.Context, err error) error {
	form, status := h.refused(c, err)
	return h.showChannels(c, views.Channels{Form: form}, status)
}

// channelFromForm keeps a secret whose input is empty, unless its box is ticked.
func channelFromForm(c echo.Context) (channels.Request, error) {
	if err := bindForm(c, &struct{}{}); err != nil {
		return channels.Request{}, err
	}
	form := c.Request().PostForm
	secret := func(name string) *string {
		if text := strings.TrimSpace(form.Get(name)); text != "" || slices.Contains(form["remove"], name) {
			return &text
		}
		return nil
	}
	req := channels.Request{
		Name: new(form.Get("name")), URL: secret("url"), Secret: secret("secret"), Keyword: new(form.Get("keyword")), Fallback: new(form.Get("fallback")),
		Template: new(strings.ReplaceAll(form.Get("template"), "\r\n", "\n")),
		To:       new(strings.FieldsFunc(form.Get("to"), func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })),
	}
	if text := secret("headers"); text != nil {
		req.Headers = &map[string]string{}
		for line := range strings.Lines(*text) {
			name, value, found := strings.Cut(strings.TrimSpace(line), ":")
			if _, twice := (*req.Headers)[name]; twice || !found && name != "" {
				return req, fault.InField("headers", "Write each header once, on a line of its own, as Name: value.")
			}
			if found {
				(*req.Headers)[name] = strings.TrimSpace(value)
			}
		}
	}
	return req, nil
}

package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting/channels"
)

// ListChannels lists a team's channels.
func (h *Handlers) ListChannels(c echo.Context) error {
	return sendTeamList(c, "channels", h.channels.List)
}

// CreateChannel makes a channel.
func (h *Handlers) CreateChannel(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req channels.Request) (any, error) {
		return h.channels.Create(c.Request().Context(), principal(c), c.Param("team"), req)
	})
}

// GetChannel describes a channel, without its secrets.
func (h *Handlers) GetChannel(c echo.Context) error {
	channel, err := h.channels.Get(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, channel)
}

// UpdateChannel changes the keys that the body has.
func (h *Handlers) UpdateChannel(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req channels.Request) (any, error) {
		return h.channels.Update(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel"), req)
	})
}

// DeleteChannel deletes a channel.
func (h *Handlers) DeleteChannel(c echo.Context) error {
	return noContent(c, h.channels.Delete(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel")))
}

// TestChannel sends an example, and answers with how that went.
func (h *Handlers) TestChannel(c echo.Context) error {
	delivery, err := h.channels.Test(c.Request().Context(), principal(c), c.Param("team"), c.Param("channel"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, delivery)
}

// ListDeliveries lists a team's delivery log.
func (h *Handlers) ListDeliveries(c echo.Context) error {
	var req channels.LogRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	deliveries, err := h.channels.Deliveries(c.Request().Context(), principal(c), c.Param("team"), req)
	if err != nil {
		return err
	}
	return sendList(c, "deliveries", deliveries)
}

package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/views"
)

// ListBrokers lists the Kafka brokers, without their secrets.
func (h *Handlers) ListBrokers(c echo.Context) error {
	brokers, err := h.kafka.Brokers(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "brokers", brokers)
}

// PutBroker registers a broker, or replaces its settings.
func (h *Handlers) PutBroker(c echo.Context) error {
	var req kafka.BrokerRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	created, err := h.kafka.PutBroker(c.Request().Context(), principal(c), c.Param("broker"), req)
	if err != nil {
		return err
	}
	broker, err := h.kafka.Broker(c.Request().Context(), principal(c), c.Param("broker"))
	if err != nil {
		return err
	}
	return sendJSON(c, map[bool]int{true: http.StatusCreated, false: http.StatusOK}[created], broker)
}

// DeleteBroker forgets a broker.
func (h *Handlers) DeleteBroker(c echo.Context) error {
	return noContent(c, h.kafka.DeleteBroker(c.Request().Context(), principal(c), c.Param("broker")))
}

// CheckBroker tries to sign in to a broker.
func (h *Handlers) CheckBroker(c echo.Context) error {
	check, err := h.kafka.CheckBroker(c.Request().Context(), principal(c), c.Param("broker"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, check)
}

// BrokersPage lists the brokers, beside the form for one.
func (h *Handlers) BrokersPage(c echo.Context) error {
	return h.showBrokers(c, http.StatusOK, views.Brokers{Editing: c.QueryParam("edit")})
}

// SubmitBroker saves a broker, and tries it at once.
func (h *Handlers) SubmitBroker(c echo.Context) error {
	name := strings.TrimSpace(c.FormValue("name"))
	if err := h.submitBroker(c, name); err != nil {
		return h.refuseOwnersForm(c, err, func(form views.Form, status int) error {
			return h.showBrokers(c, status, views.Brokers{Editing: c.FormValue("edit"), Form: form})
		})
	}
	return h.showCheck(c, name)
}

func (h *Handlers) submitBroker(c echo.Context, name string) error {
	ctx, who := c.Request().Context(), principal(c)
	if _, err := h.kafka.Broker(ctx, who, name); err == nil && c.FormValue("edit") == "" {
		return fault.InField("name", "There is a broker of that name. Change it with Edit in the list.")
	}
	words := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
	req := kafka.BrokerRequest{Password: c.FormValue("password"), ClientKey: strings.TrimSpace(c.FormValue("client_key")), Settings: kafka.Settings{
		Addresses: words(c.FormValue("addresses")), SASL: c.FormValue("sasl"), Username: strings.TrimSpace(c.FormValue("username")),
		TLS: c.FormValue("tls") != "", CA: c.FormValue("ca"), ClientCertificate: c.FormValue("client_certificate"),
		GroupPrefix: strings.TrimSpace(c.FormValue("group_prefix")), Teams: map[string][]string{},
	}}
	for line := range strings.Lines(c.FormValue("teams")) {
		team, topics, _ := strings.Cut(line, ":")
		if team = strings.TrimSpace(team); team+strings.TrimSpace(topics) != "" {
			req.Teams[team] = append(req.Teams[team], words(topics)...)
		}
	}
	_, err := h.kafka.PutBroker(ctx, who, name, req)
	return err
}

// SubmitCheckBroker tries to sign in to a broker.
func (h *Handlers) SubmitCheckBroker(c echo.Context) error { return h.showCheck(c, c.Param("broker")) }

// SubmitDeleteBroker forgets a broker.
func (h *Handlers) SubmitDeleteBroker(c echo.Context) error {
	if err := h.kafka.DeleteBroker(c.Request().Context(), principal(c), c.Param("broker")); err != nil {
		return err
	}
	return seeOther(c, views.BrokersURL)
}

func (h *Handlers) showCheck(c echo.Context, name string) error {
	check, err := h.kafka.CheckBroker(c.Request().Context(), principal(c), name)
	if err != nil {
		return err
	}
	return h.showBrokers(c, http.StatusOK, views.Brokers{Checked: name, Check: check})
}

func (h *Handlers) showBrokers(c echo.Context, status int, view views.Brokers) (err error) {
	if view.All, err = h.kafka.Brokers(c.Request().Context(), principal(c)); err != nil {
		return err
	}
	return h.render(c, status, views.BrokersPage(view))
}

package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/sharing"
)

// HandOver moves a table to another team, or offers it to that team's owners.
func (h *Handlers) HandOver(c echo.Context) error {
	var req sharing.HandoverRequest
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	offer, err := h.sharing.HandOver(c.Request().Context(), principal(c), c.Param("table"), req)
	if err != nil {
		return err
	}
	if offer == nil {
		return sendOffer(c, http.StatusOK, nil)
	}
	return sendOffer(c, http.StatusAccepted, offer)
}

// GetHandover returns the open offer of a table, if there is one.
func (h *Handlers) GetHandover(c echo.Context) error {
	offer, err := h.sharing.OfferOf(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendOffer(c, http.StatusOK, offer)
}

func sendOffer(c echo.Context, status int, offer *sharing.Offer) error {
	return sendJSON(c, status, map[string]*sharing.Offer{"offer": offer})
}

// ListHandovers lists the tables that are offered to the caller's teams.
func (h *Handlers) ListHandovers(c echo.Context) error {
	offers, err := h.sharing.Offers(c.Request().Context(), principal(c))
	if err != nil {
		return err
	}
	return sendList(c, "offers", offers)
}

// WithdrawHandover takes the offer of a table back.
func (h *Handlers) WithdrawHandover(c echo.Context) error { return answerOffer(c, h.sharing.Withdraw) }

// AcceptHandover takes a table over.
func (h *Handlers) AcceptHandover(c echo.Context) error { return answerOffer(c, h.sharing.Accept) }

// DeclineHandover refuses a table.
func (h *Handlers) DeclineHandover(c echo.Context) error { return answerOffer(c, h.sharing.Decline) }

type offerUseCase func(ctx context.Context, who access.Principal, table string) error

func answerOffer(c echo.Context, useCase offerUseCase) error {
	if err := useCase(c.Request().Context(), principal(c), c.Param("table")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

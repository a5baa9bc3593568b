package handlers

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/handlers/intake"
	"github.com/logbay/logbay/internal/ingest"
)

// Intake returns the handlers of other systems' protocols.
func (h *Handlers) Intake() *intake.Handlers {
	return &intake.Handlers{Accounts: h.accounts, Ingest: h.ingest, Explain: h.explain}
}

// Ingest streams the body into a table. Nothing here may ask for a form value:
// curl calls a log file a form, and parsing it as one would eat it.
func (h *Handlers) Ingest(c echo.Context) error {
	req := ingest.Request{Body: c.Request().Body}
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	if err := (&echo.DefaultBinder{}).BindHeaders(c, &req); err != nil {
		return err
	}
	result, err := h.ingest.Ingest(c.Request().Context(), principal(c), req)
	if err != nil {
		return err
	}
	if result.OverQuota != nil {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(result.OverQuota.RetryAfter))
	}
	return sendJSON(c, ingestStatus(result), result)
}

func ingestStatus(result ingest.Result) int {
	if result.Accepted+result.Dropped == 0 && result.Rejected > 0 {
		return http.StatusUnprocessableEntity
	}
	return http.StatusOK
}

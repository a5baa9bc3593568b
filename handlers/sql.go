package handlers

import (
	"bytes"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/search"
)

// sqlRequest is a statement, and the form in which its answer is wanted.
type sqlRequest struct {
	search.SQLRequest
	Format string `json:"format" query:"format"`
	// BOM starts CSV with the mark without which Excel does not read it as UTF-8.
	BOM bool `json:"bom" query:"bom"`
}

// RunSQL answers a SELECT from the body or, so that a link can download it, from the address.
func (h *Handlers) RunSQL(c echo.Context) error {
	var req sqlRequest
	bind := bindQuery
	if c.Request().Method == http.MethodPost {
		bind = bindJSON
	}
	if err := bind(c, &req); err != nil {
		return err
	}
	if !slices.Contains([]string{"", "json", "csv", "ndjson"}, req.Format) {
		return fault.InField("format", "The format must be json, csv or ndjson.")
	}
	ctx, isExport := c.Request().Context(), req.Format == "csv" || req.Format == "ndjson"
	if isExport {
		ctx = gateway.WithOrigin(ctx, gateway.Export)
	}
	result, err := h.search.SQL(ctx, principal(c), req.SQLRequest)
	if err != nil {
		return err
	}
	if !isExport {
		return sendJSON(c, http.StatusOK, result)
	}
	var body bytes.Buffer
	write, contentType := result.WriteJSONLines, "application/x-ndjson"
	if req.Format == "csv" {
		if write, contentType = result.WriteCSV, "text/csv; charset=utf-8"; req.BOM {
			body.WriteRune('\uFEFF')
		}
	}
	if err := write(&body); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, "attachment; filename=answer."+req.Format)
	return send(c, http.StatusOK, contentType, body.Bytes())
}

// SQLFunctions lists the functions that a statement may call.
func (h *Handlers) SQLFunctions(c echo.Context) error {
	return sendList(c, "functions", h.search.SQLFunctions())
}

// DraftSQL returns a search as a body for RunSQL.
func (h *Handlers) DraftSQL(c echo.Context) error {
	draft, err := h.draftSQL(c)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, draft)
}

func (h *Handlers) draftSQL(c echo.Context) (search.SQLRequest, error) {
	var req search.DraftRequest
	if err := bindQuery(c, &req); err != nil {
		return search.SQLRequest{}, err
	}
	return h.search.DraftSQL(c.Request().Context(), principal(c), req)
}

package handlers

import (
	"bytes"
	"encoding/csv"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/lookups"
	"github.com/logbay/logbay/internal/record"
)

// ListLookups lists a team's lookup tables.
func (h *Handlers) ListLookups(c echo.Context) error {
	return sendTeamList(c, "lookups", h.lookups.List)
}

// CreateLookup makes an empty lookup table.
func (h *Handlers) CreateLookup(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req lookups.Settings) (any, error) {
		return h.lookups.Create(c.Request().Context(), principal(c), c.Param("team"), req)
	})
}

// GetLookup describes a lookup table.
func (h *Handlers) GetLookup(c echo.Context) error {
	table, err := h.lookups.Get(c.Request().Context(), principal(c), c.Param("lookup"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, table)
}

// UpdateLookup changes a lookup table's field or topic.
func (h *Handlers) UpdateLookup(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(change lookups.Change) (any, error) {
		return h.lookups.Update(c.Request().Context(), principal(c), c.Param("lookup"), change)
	})
}

// DeleteLookup removes a lookup table.
func (h *Handlers) DeleteLookup(c echo.Context) error {
	return noContent(c, h.lookups.Delete(c.Request().Context(), principal(c), c.Param("lookup")))
}

// LookupRows lists a page of rows or, as CSV, all of them.
func (h *Handlers) LookupRows(c echo.Context) error {
	var req lookups.RowsRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	format := c.QueryParam("format")
	if format == "csv" {
		req.Limit = lookups.MaxRows
	} else if format != "" && format != "json" {
		return fault.InField("format", "The format must be json or csv.")
	}
	page, err := h.lookups.Rows(c.Request().Context(), principal(c), c.Param("lookup"), req)
	if err != nil {
		return err
	}
	if format == "csv" {
		return h.sendLookupCSV(c, page)
	}
	return sendJSON(c, http.StatusOK, page)
}

func (h *Handlers) sendLookupCSV(c echo.Context, page lookups.Page) error {
	table, err := h.lookups.Get(c.Request().Context(), principal(c), c.Param("lookup"))
	if err != nil {
		return err
	}
	columns := append([]string{table.Key}, table.Columns...)
	rows := make([][]string, len(page.Rows)+1)
	for _, column := range columns {
		rows[0] = append(rows[0], record.SpreadsheetText(column))
		for i, row := range page.Rows {
			rows[i+1] = append(rows[i+1], record.SpreadsheetText(row[column]))
		}
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	return send(c, http.StatusOK, "text/csv; charset=utf-8", file.Bytes())
}

// WriteLookupRows takes the body's CSV or JSON as rows.
func (h *Handlers) WriteLookupRows(c echo.Context) error {
	var req struct {
		Replace bool `query:"replace"`
	}
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	outcome, err := h.lookups.Write(c.Request().Context(), principal(c), c.Param("lookup"), fileOf(c, lookups.MaxBody), req.Replace)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, outcome)
}

// DeleteLookupRow deletes the row with a key.
func (h *Handlers) DeleteLookupRow(c echo.Context) error {
	_, err := h.lookups.DeleteRow(c.Request().Context(), principal(c), c.Param("lookup"), c.QueryParam("key"))
	return noContent(c, err)
}

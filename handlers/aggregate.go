package handlers

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"mime"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

// groupsRequest is a request for metrics, and the form in which they are wanted.
type groupsRequest struct {
	search.SeriesRequest
	Format string `query:"format"`
	// BOM starts CSV with the mark without which Excel does not read it as UTF-8.
	BOM bool `query:"bom"`
}

func bindGroups(c echo.Context) (req groupsRequest, err error) {
	if err = bindQuery(c, &req); err == nil && !slices.Contains([]string{"", "json", "csv"}, req.Format) {
		err = fault.InField("format", "The format must be json or csv.")
	}
	if req.Format == "csv" { // a file cannot say that its figures are estimated or old
		req.Sample, req.Cache = new(false), new(false)
	}
	return req, err
}

// Groups returns metrics by fields, as JSON or CSV.
func (h *Handlers) Groups(c echo.Context) error {
	req, err := bindGroups(c)
	if err != nil {
		return err
	}
	result, err := h.search.Aggregate(c.Request().Context(), principal(c), req.AggregateRequest)
	if err != nil {
		return err
	}
	if req.Format == "csv" {
		return req.sendCSV(c, result.Groups)
	}
	return sendJSON(c, http.StatusOK, result)
}

// Series returns the largest groups' metrics over time, as JSON or CSV.
func (h *Handlers) Series(c echo.Context) error {
	req, err := bindGroups(c)
	if err != nil {
		return err
	}
	result, err := h.search.Series(c.Request().Context(), principal(c), req.SeriesRequest)
	if err != nil {
		return err
	}
	if req.Format != "csv" {
		return sendJSON(c, http.StatusOK, result)
	}
	if result.Other != nil {
		other := search.Series{By: map[string]*record.Value{}, Points: result.Other.Points}
		for _, name := range req.By {
			other.By[name] = new(record.Text("(other)"))
		}
		result.Series = append(result.Series, other)
	}
	var groups []search.Group
	for bucket, start := range result.Edges[:len(result.Edges)-1] {
		for _, series := range result.Series {
			group := search.Group{By: series.By, Start: &start}
			for _, points := range series.Points {
				group.Values = append(group.Values, points[bucket])
			}
			groups = append(groups, group)
		}
	}
	req.Interval = result.Interval
	return req.sendCSV(c, groups)
}

// sendCSV writes a row for each group: its start if there is an interval, its fields, and its metrics.
func (req groupsRequest) sendCSV(c echo.Context, groups []search.Group) error {
	zone, err := record.ParseZone(req.Zone)
	if err != nil {
		return err
	}
	by := slices.DeleteFunc(slices.Clone(req.By), func(name string) bool { return name == "" })
	if len(req.Metrics) == 0 {
		req.Metrics = []string{"count"}
	}
	header := slices.Concat(by, req.Metrics)
	if req.Interval != "" {
		header = slices.Insert(header, 0, "start")
	}
	rows := [][]string{record.SpreadsheetRow(header)}
	for _, group := range groups {
		rows = append(rows, record.SpreadsheetRow(groupCells(group, by, zone)))
	}
	var body bytes.Buffer
	if req.BOM {
		body.WriteRune('\uFEFF')
	}
	if err := csv.NewWriter(&body).WriteAll(rows); err != nil {
		return err
	}
	name := cmp.Or(req.Table, "logs") + "-aggregate.csv"
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return send(c, http.StatusOK, "text/csv; charset=utf-8", body.Bytes())
}

func groupCells(group search.Group, by []string, zone *time.Location) (cells []string) {
	if group.Start != nil {
		cells = append(cells, group.Start.In(zone).Format(time.RFC3339Nano))
	}
	for _, name := range by {
		cells = append(cells, cmp.Or(group.By[name], &record.Value{}).String())
	}
	for _, number := range group.Values {
		var value record.Value
		if number != nil {
			value = record.Value{Kind: record.Number, Number: *number}
		}
		cells = append(cells, value.String())
	}
	return cells
}

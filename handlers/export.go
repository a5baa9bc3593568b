package handlers

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

type exportRequest struct {
	search.ExportRequest
	Format string `query:"format"`
	// Columns, if any, are those of a CSV, in that order, or the custom fields that JSON Lines keep.
	Columns []string `query:"column"`
	// BOM starts CSV with the mark without which Excel does not read it as UTF-8.
	BOM bool `query:"bom"`
}

// Export streams every matching line as JSON Lines or CSV.
func (h *Handlers) Export(c echo.Context) error {
	var req exportRequest
	if err := bindQuery(c, &req); err != nil {
		return err
	}
	file := &exportFile{stream: h.newStream(c), req: req}
	file.out = bufio.NewWriterSize(file.stream, 64<<10)
	switch req.Format {
	case "", "ndjson", "jsonl", "json":
		file.describe("application/x-ndjson", "jsonl")
	case "csv":
		file.describe("text/csv; charset=utf-8", "csv")
		if file.table = csv.NewWriter(file.out); len(req.Columns) == 0 {
			req.MaxFields = record.MaxCSVFields
		}
	default:
		return fault.InField("format", "The format must be ndjson or csv.")
	}
	err := h.search.Export(c.Request().Context(), principal(c), req.ExportRequest, file)
	if err == nil {
		file.stream.begin()
		return file.out.Flush()
	}
	if !c.Response().Committed {
		return err
	}
	// The client sees a transfer that never ended, and whoever opens the file sees why.
	problem, _ := h.explain(c, err)
	fmt.Fprintf(file.out, "\"THIS EXPORT IS INCOMPLETE. %s\n", strings.ReplaceAll(problem.Message, `"`, "'"))
	_ = file.out.Flush()
	_ = file.stream.flush()
	panic(http.ErrAbortHandler)
}

// exportFile writes nothing to the client until it has lines, so that an early failure still gets its status.
type exportFile struct {
	req    exportRequest
	stream *stream
	out    *bufio.Writer

	// These are set for CSV.
	table   *csv.Writer
	columns *record.CSVColumns
	zone    *time.Location
}

func (f *exportFile) describe(contentType, extension string) {
	name := fmt.Sprintf("%s-%s.%s", cmp.Or(f.req.Table, "logs"), time.Now().UTC().Format("20060102-150405"), extension)
	f.stream.header.Set(echo.HeaderContentType, contentType)
	f.stream.header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func (f *exportFile) Start(head search.ExportHead) error {
	for _, warning := range head.Warnings {
		f.stream.header.Add(search.WarningHeader, mime.QEncoding.Encode("utf-8", warning))
	}
	if f.table == nil {
		return nil
	}
	if len(head.Fields) > record.MaxCSVFields {
		return fault.New(fault.TooCostly, "These lines have over %d different fields, too many for CSV. Choose columns, or export JSON Lines.", record.MaxCSVFields)
	}
	names := f.req.Columns
	if len(names) == 0 {
		if names = record.CSVCore(); f.req.Table == "" {
			names = append(names, record.Table)
		}
		names = append(names, head.Fields...)
	}
	if f.columns, f.zone = record.NewCSVColumns(names...), head.Zone; f.req.BOM {
		_, _ = f.out.WriteRune('\uFEFF') // the next write reports a failure
	}
	return f.table.Write(f.columns.Header())
}

func (f *exportFile) Write(rows []record.Row) (err error) {
	if err := f.stream.stillSignedIn(); err != nil {
		return err
	}
	for _, row := range rows {
		if f.table != nil {
			err = f.table.Write(f.columns.Cells(row, f.zone))
		} else {
			_, err = f.out.Write(append(f.trim(row).AppendJSON(f.out.AvailableBuffer()), '\n'))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// trim makes a row of the kind that can be sent back in.
func (f *exportFile) trim(row record.Row) record.Row {
	row.ID = 0
	if len(f.req.Columns) > 0 {
		row.Fields = slices.DeleteFunc(row.Fields, func(field record.Field) bool { return !slices.Contains(f.req.Columns, field.Name) })
	}
	decode.KeepMessage(&row.Record)
	return row
}

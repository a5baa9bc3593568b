package handlers

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

const (
	maxUploadFiles      = 200
	maxUploadFieldBytes = 256
	brokenUpload        = "The upload broke off, or is no form with files. Choose the files again."
)

// Upload streams the files of a multipart form into a table. The form's other fields must come before them:
// key, which makes a repeat store only what is missing; tz; and retention_days, to extend the retention first.
// The pages' script sends the same form as a browser without one, and asks for the report alone.
func (h *Handlers) Upload(c echo.Context) error {
	table, err := h.tables.Get(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	upload := views.Upload{Table: table, Key: rand.Text()}
	if err := h.receive(c, &upload); err != nil {
		return err
	}
	switch {
	case len(upload.Files) == 0:
		return fault.New(fault.Invalid, "No file was chosen. Go back and choose one.")
	case c.QueryParams().Has("report"):
		return h.render(c, http.StatusOK, views.UploadReport(upload))
	case upload.Flawless():
		return seeOther(c, upload.SearchURL())
	default:
		return h.render(c, http.StatusOK, views.UploadPage(upload))
	}
}

func (h *Handlers) receive(c echo.Context, upload *views.Upload) error {
	parts, err := c.Request().MultipartReader()
	if err != nil {
		return unreadable(err, brokenUpload)
	}
	for {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF means that the form was cut off
			return nil
		case err != nil:
			return unreadable(err, brokenUpload)
		case part.FileName() == "":
			err = h.receiveField(c, upload, part)
		default:
			err = h.receiveFile(c, upload, part)
		}
		if err != nil {
			return err
		}
	}
}

func (h *Handlers) receiveField(c echo.Context, upload *views.Upload, part *multipart.Part) error {
	value, err := io.ReadAll(io.LimitReader(part, maxUploadFieldBytes))
	if err != nil {
		return unreadable(err, brokenUpload)
	}
	switch part.FormName() {
	case "key":
		upload.Key = cmp.Or(string(value), upload.Key)
	case "tz":
		upload.Zone = string(value)
	case "retention_days":
		return h.extendRetention(c, &upload.Table, string(value))
	}
	return nil
}

// extendRetention never shortens it, whatever the form says and however old the form is.
func (h *Handlers) extendRetention(c echo.Context, table *tables.Table, text string) error {
	days, err := parseRetention(text)
	if err != nil || table.RetentionDays == 0 || *days != 0 && *days <= table.RetentionDays {
		return err
	}
	*table, err = h.tables.Update(c.Request().Context(), principal(c), table.Name, tables.Request{RetentionDays: days})
	return err
}

// receiveFile notes a file's failure in the report, so that one bad file does not stop the others.
func (h *Handlers) receiveFile(c echo.Context, upload *views.Upload, part *multipart.Part) error {
	if len(upload.Files) == maxUploadFiles {
		return fault.New(fault.TooLarge, "An upload takes up to %d files, and only those were read. For more, use logbay send.", maxUploadFiles)
	}
	name := part.FileName()
	key := sha256.Sum256(fmt.Appendf(nil, "%q %d %q", upload.Key, len(upload.Files), name))
	result, err := h.ingest.Ingest(c.Request().Context(), principal(c), ingest.Request{
		Table: upload.Table.Name, Zone: upload.Zone, IdempotencyKey: hex.EncodeToString(key[:]),
		Body: part, FileName: name, DefaultDomain: decode.PlainName(name),
	})
	if fault.Is(err, fault.Forbidden) {
		return err
	}
	file := views.UploadedFile{Name: name, Result: result}
	if err != nil {
		file.Failure, _ = h.explain(c, err)
	}
	upload.Files = append(upload.Files, file)
	return nil
}

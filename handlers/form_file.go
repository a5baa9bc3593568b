package handlers

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

// formSlack is room for a form's other fields.
const formSlack = 1 << 20

// fileOf is the body or, in a form with parts, the chosen file, else the field "text". The caller bounds what it reads.
// A form is held in memory, and its other fields can be read afterwards.
func fileOf(c echo.Context, limit int64) io.Reader {
	req := c.Request()
	if !strings.HasPrefix(req.Header.Get(echo.HeaderContentType), echo.MIMEMultipartForm) {
		return req.Body
	}
	req.Body = http.MaxBytesReader(nil, req.Body, limit+formSlack)
	err := req.ParseMultipartForm(limit + formSlack)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return decode.FailingReader{Err: decode.FileTooLarge(int(limit))}
	} else if err != nil {
		return decode.FailingReader{Err: fault.Wrap(err, fault.Invalid, brokenUpload)}
	}
	if file, _, err := req.FormFile("file"); err == nil {
		return file
	}
	return strings.NewReader(req.PostFormValue("text"))
}

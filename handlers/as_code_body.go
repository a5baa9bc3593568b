package handlers

import (
	"errors"
	"io"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/manifest"
)

// bindFile takes the body as the file or, if it has parts, as the file and the values of its variables.
func bindFile(c echo.Context, req *manifest.Request) error {
	parts, err := c.Request().MultipartReader()
	if err != nil {
		text, err := io.ReadAll(c.Request().Body)
		req.Text = string(text)
		return err
	}
	req.Variables = map[string]string{}
	for {
		var text []byte
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			text, err = io.ReadAll(part)
		}
		if err != nil {
			return unreadable(err, "The parts of the body could not be read. Send the request again.")
		}
		if part.FormName() == manifest.FilePart {
			req.Text = string(text)
		} else {
			req.Variables[part.FormName()] = string(text)
		}
	}
}

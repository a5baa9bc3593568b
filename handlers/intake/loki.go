package intake

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
)

// Loki takes a push. As Loki does, it answers 400 if it rejects some lines, which clients report and do not retry.
func (h *Handlers) Loki(c echo.Context) error {
	req := batch(c, "loki", decode.ReadLokiJSON)
	if !isJSON(c) {
		req.Decode = decode.ReadLoki
		// The protobuf is always in snappy, whether or not the header says so.
		if !strings.Contains(strings.ToLower(req.ContentEncoding), "snappy") {
			req.ContentEncoding = "snappy," + req.ContentEncoding
		}
	}
	result, err := h.store(c, req)
	switch {
	case err != nil:
		message, status := h.refusal(c, err)
		return c.String(status, message+"\n")
	case result.Rejected > 0:
		return c.String(http.StatusBadRequest, rejections(result)+"\n")
	}
	return c.NoContent(http.StatusNoContent)
}

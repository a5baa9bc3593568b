package intake

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/ingest"
)

// bulk answers with one item for each action. The order of the keys and the lack of
// spaces matter: Vector and Fluent Bit look for "errors":true and "errors":false,"items":[ as text.
func (h *Handlers) bulk(c echo.Context) error {
	started := time.Now()
	var body decode.Bulk
	result, err := h.store(c, batch(c, viaElasticsearch, body.Read))
	if err != nil {
		return h.refuseElasticsearch(c, err)
	}
	if strings.HasPrefix(c.Request().UserAgent(), "Fluent-Bit") {
		// Told of one failed item, most versions send the stored ones again too, at every retry.
		result = ingest.Result{}
	}

	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	out := bufio.NewWriterSize(c.Response(), min(32*len(body.Actions)+64, 64<<10))
	fmt.Fprintf(out, `{"took":%d,"errors":%t,"items":[`, time.Since(started).Milliseconds(), result.Rejected > 0)
	rejected := 0
	for i, action := range body.Actions {
		item := out.AvailableBuffer()
		if i > 0 {
			item = append(item, ',')
		}
		item = append(append(append(item, `{"`...), action.String()...), `":{"status":`...)
		if rejected < len(result.RejectedLines) && result.RejectedLines[rejected] == i+1 {
			item = fmt.Appendf(item, `400,"error":%s}}`, itemError(result, rejected))
			rejected++
		} else {
			item = append(item, `201}}`...)
		}
		_, _ = out.Write(item) // Flush reports a failure
	}
	_, _ = out.WriteString("]}")
	return out.Flush()
}

// itemError is the JSON for the nth rejection.
func itemError(result ingest.Result, n int) []byte {
	reason := fmt.Sprintf("It cannot be stored. Only the first %d rejections give their cause.", ingest.MaxErrors)
	if n < len(result.Errors) {
		reason = result.Errors[n].Reason
	}
	encoded, _ := json.Marshal(elasticsearchError{badDocument, reason}) // strings always can be
	return encoded
}

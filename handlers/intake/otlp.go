package intake

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/ingest"
)

const (
	viaOTLP      = "otlp"
	mimeProtobuf = "application/x-protobuf"
)

// OTLP takes OpenTelemetry logs over HTTP, and answers in the request's encoding.
func (h *Handlers) OTLP(c echo.Context) error {
	req := batch(c, viaOTLP, decode.ReadOTLP)
	if isJSON(c) {
		req.Decode = decode.ReadOTLPJSON
	}
	result, err := h.store(c, req)
	if err != nil {
		message, status := h.refusal(c, err)
		if isJSON(c) {
			return c.JSON(status, echo.Map{"code": grpcCode(status), "message": message})
		}
		return c.Blob(status, mimeProtobuf, numberAndText(grpcCode(status), message))
	}
	if !isJSON(c) {
		return c.Blob(http.StatusOK, mimeProtobuf, exportResponse(result))
	}
	answer := echo.Map{}
	if result.Rejected > 0 {
		answer["partialSuccess"] = echo.Map{"rejectedLogRecords": strconv.Itoa(result.Rejected), "errorMessage": rejections(result)}
	}
	return c.JSON(http.StatusOK, answer)
}

// exportResponse is an ExportLogsServiceResponse. Clients never send again what it says was rejected.
func exportResponse(result ingest.Result) []byte {
	if result.Rejected == 0 {
		return nil
	}
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), numberAndText(result.Rejected, rejections(result)))
}

// numberAndText is the protobuf of both google.rpc.Status and ExportLogsPartialSuccess.
func numberAndText(number int, text string) []byte {
	message := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(number))
	return protowire.AppendString(protowire.AppendTag(message, 2, protowire.BytesType), strings.ToValidUTF8(text, "\uFFFD"))
}

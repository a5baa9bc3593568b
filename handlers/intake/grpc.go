package intake

import (
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
)

// The codes of gRPC's statuses.
const (
	grpcOK                = 0
	grpcInvalidArgument   = 3
	grpcPermissionDenied  = 7
	grpcResourceExhausted = 8
	grpcUnavailable       = 14
	grpcUnauthenticated   = 16
)

// grpcPrefixBytes go before a message: whether it is compressed, and its length.
const grpcPrefixBytes = 5

// OTLPOverGRPC takes OpenTelemetry logs as a unary gRPC call. A gRPC server
// would read and decompress the message before the token or the memory could be checked.
func (h *Handlers) OTLPOverGRPC(c echo.Context) error {
	result, err := h.export(c)
	code, message, answer := grpcOK, "", []byte(nil)
	if err != nil {
		var status int
		message, status = h.refusal(c, err)
		code = grpcCode(status)
		if c.Request().ProtoMajor < 2 {
			return c.String(status, message+"\n") // to a person, or from behind a proxy that drops trailers
		}
	} else {
		response := exportResponse(result)
		answer = append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response))), response...)
	}
	header := c.Response().Header()
	header.Set("Trailer", "Grpc-Status, Grpc-Message")
	header.Set("Grpc-Accept-Encoding", "gzip,zstd,deflate,snappy")
	err = c.Blob(http.StatusOK, "application/grpc", answer)
	c.Response().Flush() // or a Content-Length would be added, at which some proxies end the answer
	header.Set("Grpc-Status", strconv.Itoa(code))
	header.Set("Grpc-Message", url.PathEscape(message))
	return err
}

func (h *Handlers) export(c echo.Context) (ingest.Result, error) {
	if _, err := h.caller(c); err != nil {
		return ingest.Result{}, err
	}
	req := batch(c, viaOTLP, decode.ReadOTLP)
	var prefix [grpcPrefixBytes]byte
	if _, err := io.ReadFull(req.Body, prefix[:]); err != nil || prefix[0] > 1 {
		return ingest.Result{}, notOneMessage()
	}
	req.Length, req.ContentEncoding = int64(binary.BigEndian.Uint32(prefix[1:])), ""
	if prefix[0] == 1 {
		req.ContentEncoding = c.Request().Header.Get("Grpc-Encoding")
	}
	req.Body = &grpcMessage{req.Body, req.Length}
	return h.store(c, req)
}

// grpcMessage is the rest of a body, which must be as long as its prefix said.
type grpcMessage struct {
	body io.Reader
	left int64
}

func (m *grpcMessage) Read(p []byte) (int, error) {
	n, err := m.body.Read(p)
	if m.left -= int64(n); m.left < 0 || m.left > 0 && errors.Is(err, io.EOF) {
		return 0, notOneMessage()
	}
	return n, err
}

func notOneMessage() error {
	return fault.New(fault.Invalid, "The body is not one gRPC message. Send OTLP over HTTP to /otlp/v1/logs.")
}

// grpcCode gives UNAVAILABLE for a quota too, as it is the one code that every client retries.
func grpcCode(status int) int {
	switch status {
	case http.StatusBadRequest:
		return grpcInvalidArgument
	case http.StatusUnauthorized:
		return grpcUnauthenticated
	case http.StatusForbidden, http.StatusNotFound:
		return grpcPermissionDenied
	case http.StatusRequestEntityTooLarge:
		return grpcResourceExhausted
	}
	return grpcUnavailable
}

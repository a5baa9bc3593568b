package intake

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

// Elasticsearch is the path under which Logbay passes for one.
const Elasticsearch = "/es"

const (
	viaElasticsearch = "elasticsearch"
	// badDocument is the type of error for a document that can never be stored.
	badDocument = "document_parsing_exception"
)

// elasticsearchPath returns the parts of the path, and marks the answer as the official clients demand.
func elasticsearchPath(c echo.Context) []string {
	c.Response().Header().Set("X-Elastic-Product", "Elasticsearch")
	// The escaped path, because the name of an index may hold a slash: <logs-{now/d}>.
	return strings.FieldsFunc(strings.TrimPrefix(c.Request().URL.EscapedPath(), Elasticsearch), func(r rune) bool { return r == '/' })
}

// ElasticsearchWrite takes documents, and acknowledges the templates and policies that shippers set up.
func (h *Handlers) ElasticsearchWrite(c echo.Context) error {
	switch path := elasticsearchPath(c); {
	case len(path) > 0 && path[len(path)-1] == "_bulk":
		return h.bulk(c)
	case isDocumentPath(path):
		return h.document(c, path)
	default:
		return h.pretend(c, setupAnswer(path))
	}
}

// isDocumentPath knows /INDEX/_doc, /INDEX/_create and the older /INDEX/TYPE, each with or without an id.
func isDocumentPath(path []string) bool {
	if len(path) < 2 || len(path) > 3 || isCall(path[0]) || len(path) == 3 && (path[2] == "_search" || path[2] == "_mapping") {
		return false
	}
	return path[1] == "_doc" || path[1] == "_create" || !isCall(path[1])
}

func isCall(part string) bool { return strings.HasPrefix(part, "_") }

func (h *Handlers) document(c echo.Context, path []string) error {
	result, err := h.store(c, batch(c, viaElasticsearch, decode.ReadDocument))
	if err != nil {
		return h.refuseElasticsearch(c, err)
	}
	if result.Rejected > 0 {
		return sendElasticsearchError(c, http.StatusBadRequest, badDocument, result.Errors[0].Reason)
	}
	id := rand.Text()
	if len(path) == 3 {
		id = path[2]
	}
	// It has no "status", which rsyslog would take for a failure.
	return sendCompact(c, http.StatusCreated, echo.Map{
		"_index": path[0], "_id": id, "_version": 1, "result": "created", "_seq_no": 0, "_primary_term": 1,
		"_shards": oneShard(),
	})
}

func (h *Handlers) refuseElasticsearch(c echo.Context, err error) error {
	message, status := h.refusal(c, err)
	if status == http.StatusTooManyRequests {
		status = http.StatusServiceUnavailable // the official clients do not retry 429
	}
	switch {
	case isOldRsyslog(c.Request()) && (status == http.StatusServiceUnavailable || status == http.StatusUnauthorized):
		// It reads no status, and keeps its lines only if the connection breaks, as it does after an answer that falls short.
		c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(message)+1))
		return c.String(status, message)
	case status == http.StatusServiceUnavailable:
		return c.String(status, message+"\n") // behind a proxy that hides who it is, rsyslog would take JSON for success
	case fault.Is(err, fault.SignedOut):
		return sendElasticsearchError(c, status, "security_exception", message)
	}
	return sendElasticsearchError(c, status, "illegal_argument_exception", message)
}

func isOldRsyslog(req *http.Request) bool {
	return req.UserAgent() == "" && req.Header.Get(echo.HeaderContentType) == "application/json; charset=utf-8"
}

type elasticsearchError struct {
	Type   string `json:"type"`
	Reason string `json:"reason"`
}

func sendElasticsearchError(c echo.Context, status int, kind, reason string) error {
	return sendCompact(c, status, echo.Map{"error": elasticsearchError{kind, reason}, "status": status})
}

// sendCompact ignores ?pretty, as some shippers look for exact bytes.
func sendCompact(c echo.Context, status int, answer any) error {
	body, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return c.JSONBlob(status, body)
}

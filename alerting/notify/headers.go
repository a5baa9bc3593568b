package notify

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/logbay/logbay/internal/fault"
)

const (
	maxHeaders     = 20
	maxHeaderBytes = 8192
)

func checkHeaders(headers map[string]string) error {
	if len(headers) > maxHeaders {
		return fault.InField("headers", "A channel can have %d headers at most.", maxHeaders)
	}
	seen := map[string]bool{}
	for name, value := range headers {
		// A name that is not valid is not quoted: it may be a secret in the wrong place.
		if !httpguts.ValidHeaderFieldName(name) || len(name) > 100 {
			return fault.InField("headers", "A header's name is up to 100 letters, digits and hyphens, as in Authorization.")
		}
		name = http.CanonicalHeaderKey(name)
		switch {
		case !httpguts.ValidHeaderFieldValue(value) || len(value) > maxHeaderBytes:
			return fault.InField("headers", "The value of header %s must be one line of up to %d bytes.", name, maxHeaderBytes)
		case strings.HasPrefix(name, "Webhook-") || slices.Contains([]string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade"}, name):
			return fault.InField("headers", "Logbay sets the header %s itself. Leave it out.", name)
		case seen[name]:
			return fault.InField("headers", "The header %s is given twice.", name)
		}
		seen[name] = true
	}
	return nil
}

func (t Target) header() http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Logbay"}}
	for name, value := range t.Headers {
		header.Set(name, value)
	}
	return header
}

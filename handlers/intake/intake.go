// Package intake speaks the protocols of other log systems, so that their shippers work by changing one address.
// A batch is taken whole or refused whole, and whatever may pass is answered in the way that its clients retry.
package intake

import (
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
)

// Handlers has a method for each route. They answer their own errors, each in its protocol's form.
type Handlers struct {
	Accounts *accounts.Service
	Ingest   *ingest.Service
	// Explain gives what the sender is told of an error, and the status. It logs Logbay's own faults, and sets Retry-After.
	Explain func(echo.Context, error) (*fault.Error, int)
}

// caller knows only ingest tokens, as nothing else in these protocols could name a table.
func (h *Handlers) caller(c echo.Context) (access.Principal, error) {
	token := tokenIn(c.Request().Header.Get(echo.HeaderAuthorization))
	if !strings.Contains(token, ":") {
		return access.Principal{}, fault.New(fault.SignedOut,
			`Send a token from the table's page, as "Authorization: Bearer id:secret", or with its id as the user name and its secret as the password.`)
	}
	return h.Accounts.Authenticate(c.Request().Context(), token)
}

// tokenIn takes id:secret, as it is or in base64, under any of the schemes that shippers use.
func tokenIn(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Basic") && !strings.EqualFold(scheme, "Bearer") && !strings.EqualFold(scheme, "ApiKey") {
		return ""
	}
	token = strings.TrimSpace(token)
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(token, "=")); err == nil {
		token = string(decoded)
	}
	if _, password, _ := strings.Cut(token, ":"); strings.Contains(password, ":") {
		return password // the whole token, under any user name
	}
	return token
}

// batch is the request's body, for a protocol's decoder.
func batch(c echo.Context, via string, decoder ingest.Decoder) ingest.Request {
	req := c.Request()
	return ingest.Request{
		Table: access.OwnTable, Domain: c.QueryParam("domain"), Zone: c.QueryParam("tz"),
		Body: req.Body, Whole: true, Length: max(0, req.ContentLength), ContentEncoding: req.Header.Get(echo.HeaderContentEncoding),
		Decode: decoder, Via: via,
	}
}

// store fails if any line is over a quota, as few shippers would send only that line again.
func (h *Handlers) store(c echo.Context, req ingest.Request) (ingest.Result, error) {
	who, err := h.caller(c)
	if err != nil {
		return ingest.Result{}, err
	}
	result, err := h.Ingest.Ingest(c.Request().Context(), who, req)
	if over := result.OverQuota; over != nil {
		refused := fault.New(fault.Limited, "%s", over.Reason)
		refused.RetryAfter = time.Duration(over.RetryAfter) * time.Second
		return result, refused
	}
	return result, err
}

// refusal is Explain, but with 503 for a failure of Logbay's own: OTLP's clients drop a batch that gets 500.
func (h *Handlers) refusal(c echo.Context, err error) (message string, status int) {
	cause, status := h.Explain(c, err)
	switch header := c.Response().Header(); status {
	case http.StatusInternalServerError:
		header.Set(echo.HeaderRetryAfter, "1")
		status = http.StatusServiceUnavailable
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, `Basic realm="Logbay"`) // some clients send a password only once they are asked
	}
	return cause.Message, status
}

// rejections words the lines that can never be stored.
func rejections(result ingest.Result) string {
	first := result.Errors[0]
	return fmt.Sprintf("%d of %d lines were rejected, and any others are stored. Line %d: %s",
		result.Rejected, result.Rejected+result.Accepted+result.Dropped, first.Line, first.Reason)
}

func isJSON(c echo.Context) bool {
	media, _, _ := mime.ParseMediaType(c.Request().Header.Get(echo.HeaderContentType))
	return media == echo.MIMEApplicationJSON
}

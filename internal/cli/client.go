package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/follow"
)

// answerTimeout is longer than the server lets any query or write take.
const answerTimeout = 5 * time.Minute

// client calls one server's API.
type client struct {
	address, token string
	http           *http.Client
	// reached is set once a connection has been made, which shows that the address is right.
	reached bool
}

func newClient(address, token string) (*client, error) {
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, isUnsafe) {
		return nil, fault.New(fault.Invalid, "The token holds a line break or another control character. Copy it again.")
	}
	return &client{address: address, token: token, http: &http.Client{
		Transport: &http.Transport{
			Proxy:                 http.ProxyFromEnvironment,
			DialContext:           (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout:   10 * time.Second,
			ResponseHeaderTimeout: answerTimeout,
			MaxIdleConnsPerHost:   follow.Senders,
			IdleConnTimeout:       30 * time.Second,
		},
		// Following one would hand the token or the password to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// call is one request. Its body can be sent any number of times.
type call struct {
	method, path string // the path is below /api/v1
	query        url.Values
	header       http.Header
	body         *io.SectionReader
}

// callError is a call that failed. Its message is safe to print.
type callError struct {
	message string
	// status is 0 if no whole answer came.
	status int
	// position is the 1-based character at which a query went wrong, or 0.
	position int
	// transient is set if the same call may succeed later, after retryAfter if that is known.
	transient  bool
	retryAfter time.Duration
}

func (e *callError) Error() string { return e.message }

func tablePath(table, action string) string { return "/tables/" + url.PathEscape(table) + "/" + action }

// start makes the call once, and leaves the answer unread.
func (c *client) start(ctx context.Context, call call) (*http.Response, error) {
	maps.DeleteFunc(call.query, func(_ string, values []string) bool { return strings.Join(values, "") == "" })
	req, err := http.NewRequestWithContext(ctx, call.method, c.address+"/api/v1"+call.path, nil)
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = call.query.Encode()
	maps.Copy(req.Header, call.header)
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	if call.body != nil {
		req.Body, req.ContentLength = io.NopCloser(io.NewSectionReader(call.body, 0, call.body.Size())), call.body.Size()
	}
	response, err := c.http.Do(req)
	if err != nil {
		return nil, c.noAnswer(ctx, err)
	}
	c.reached = true
	return response, nil
}

// fetch makes the call once, and reads and closes the answer's body.
func (c *client) fetch(ctx context.Context, call call) (head http.Response, body []byte, err error) {
	response, err := c.start(ctx, call)
	if err != nil {
		return head, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return head, nil, c.noAnswer(ctx, err)
	}
	return *response, body, nil
}

// do makes the call once, and reads the answer's JSON into answer.
func (c *client) do(ctx context.Context, call call, answer any) error {
	response, body, err := c.fetch(ctx, call)
	if err != nil {
		return err
	}
	// A body whose lines were all rejected gets 422, with a result and not a problem.
	isResult := response.StatusCode == http.StatusOK ||
		response.StatusCode == http.StatusUnprocessableEntity && strings.HasPrefix(response.Header.Get("Content-Type"), "application/json")
	if isResult && json.Unmarshal(body, answer) == nil {
		return nil
	}
	return c.refusal(&response, body)
}

func (c *client) noAnswer(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), errSilent) {
		err = errSilent
	} else if ctx.Err() != nil {
		return errInterrupted
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // without the whole URL
	}
	op, ok := errors.AsType[*net.OpError](err)
	c.reached = c.reached || !ok || op.Op != "dial"
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return &callError{
		message:   oneLine(fmt.Sprintf("No answer from %s (%v). Check the address, and that the server is running.", c.address, err)),
		transient: !badCertificate && !errors.Is(err, http.ErrSchemeMismatch),
	}
}

func (c *client) refusal(response *http.Response, body []byte) error {
	var problem struct {
		Status   int    `json:"status"`
		Detail   string `json:"detail"`
		Position int    `json:"position"`
	}
	_ = json.Unmarshal(body, &problem) // a proxy's page leaves it empty
	// A stream that fails has long since answered 200, so its problem has the status.
	status, message := cmp.Or(problem.Status, response.StatusCode), problem.Detail
	switch location := response.Header.Get("Location"); {
	case location != "":
		message = fmt.Sprintf("%s redirects to %s. If you trust that address, use it in place of this one.", c.address, location)
	case message == "":
		message = fmt.Sprintf("%s answered %s, and not as Logbay does. Check the address, and any proxy in front of it.", c.address, response.Status)
	case status == http.StatusUnauthorized && c.token != "":
		message += " Run logbay login, or check --token."
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31) // without one, the backoff decides
	return &callError{
		message: oneLine(message), status: status, position: problem.Position, retryAfter: time.Duration(seconds) * time.Second,
		transient: status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout,
	}
}

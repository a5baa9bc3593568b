package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/mail"
)

const (
	requestTime    = 15 * time.Second
	maxAnswerBytes = 64 << 10
	maxRetryAfter  = time.Hour
)

// Sender sends messages.
type Sender struct {
	client *http.Client
	mailer *mail.Mailer
	// url is where people reach this Logbay.
	url string
}

// NewSender returns a Sender. Without a mailer it has no e-mail channels.
func NewSender(guard Guard, mailer *mail.Mailer, publicURL string) *Sender {
	return &Sender{mailer: mailer, url: publicURL, client: &http.Client{
		Timeout: requestTime,
		// No proxy: the guard would see its address, and not the receiver's.
		Transport: &http.Transport{
			DialContext: guard.dial, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: 8, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: maxAnswerBytes,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close ends the connections that are kept for the next message.
func (s *Sender) Close() { s.client.CloseIdleConnections() }

// Delivery is a Message on its way to one Target.
type Delivery struct {
	// ID is the same on every try.
	ID      string
	Message Message
	// Progress starts at zero. A type that sends in several steps notes here which are done, for the next try.
	Progress int64
}

// attempt is one try at a Delivery.
type attempt struct {
	*Sender
	*Delivery
	ctx    context.Context
	target Target
}

// Send tries once, and returns nil if the receiver has the message.
func (s *Sender) Send(ctx context.Context, target Target, delivery *Delivery) *Failure {
	kind, err := TypeNamed(target.Type)
	if err == nil {
		err = kind.send(&attempt{s, delivery, ctx, target})
	}
	if failure, ok := errors.AsType[*Failure](err); ok || err == nil {
		return failure
	}
	return permanent("%s", fault.From(err).Message)
}

// post sends a JSON body, and returns the answer to it. It fails unless the status is 2xx.
func (a *attempt) post(address string, body any) ([]byte, error) {
	return a.request(http.MethodPost, address, a.target.header(), encode(body))
}

func (a *attempt) request(method, address string, header http.Header, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(a.ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, permanent("The channel's address cannot be used. Enter it again.")
	}
	request.Header = header
	response, err := a.client.Do(request)
	if err != nil {
		return nil, unreachable(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)) // the status has said it, or the type finds the answer wanting
	status := response.StatusCode
	if status/100 == 2 {
		return answer, nil
	}
	failure := &Failure{
		Reason: fmt.Sprintf("The receiver answered with status %d.", status), Answer: a.target.redact(string(answer)),
		Permanent:  status < 500 && status != http.StatusRequestTimeout && status != http.StatusTooEarly && status != http.StatusTooManyRequests,
		RetryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	if status/100 == 3 {
		failure.Reason += " Logbay follows no redirect: give the channel the final address."
		failure.Answer = "" // it names that address
	}
	return answer, failure
}

func retryAfter(header string) (wait time.Duration) {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		wait = time.Until(at)
	}
	return min(max(wait, 0), maxRetryAfter)
}

// encode leaves &, < and > as they are, since services limit the bytes of a body.
func encode(value any) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // bodies hold only text, whole numbers and times
	return bytes.TrimSuffix(body.Bytes(), []byte("\n"))
}

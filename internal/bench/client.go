package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// errBusy is a 503 or a 429, which asks the sender to try again.
var errBusy = errors.New("the server is busy")

// client talks to both systems in the same way: connections kept, nothing compressed.
type client struct {
	base string
	http *http.Client
}

func newClient(base string) client {
	return client{base, &http.Client{
		Transport:     &http.Transport{DisableCompression: true, WriteBufferSize: 1 << 16, MaxIdleConnsPerHost: 4 * users},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

type request struct {
	method, path, token string
	query               url.Values
	contentType         string
	body                io.Reader
	// redirects says that the good answer is a 303, as that to a form is.
	redirects bool
}

// do returns the whole answer, undecoded, so that a timing includes none of our parsing.
func (c client) do(ctx context.Context, r request) ([]byte, error) {
	body, err := c.open(ctx, r)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

// open returns the body of a good answer, for the caller to close.
func (c client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, c.base+r.path, r.body)
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = r.query.Encode()
	if r.body != nil {
		req.Header.Set("Content-Type", r.contentType)
	}
	if lines, ok := r.body.(*io.SectionReader); ok {
		req.ContentLength = lines.Size()
	}
	if r.token != "" {
		req.Header.Set("Authorization", "Bearer "+r.token)
	}
	res, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	if res.StatusCode < http.StatusMultipleChoices && !r.redirects || res.StatusCode == http.StatusSeeOther && r.redirects {
		return res.Body, nil
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	switch {
	case err != nil:
		return nil, err
	case res.StatusCode == http.StatusServiceUnavailable || res.StatusCode == http.StatusTooManyRequests:
		return nil, fmt.Errorf("%s %s: %w: %s", r.method, r.path, errBusy, answer)
	}
	return nil, fmt.Errorf("%s %s: %s: %.1000s", r.method, req.URL.RequestURI(), res.Status, bytes.TrimSpace(answer))
}

// decode sends r, and reads its JSON answer into target. It returns how long the answer took.
func (c client) decode(ctx context.Context, r request, target any) (time.Duration, error) {
	started := time.Now()
	answer, err := c.do(ctx, r)
	took := time.Since(started)
	if err != nil {
		return 0, err
	}
	return took, json.Unmarshal(answer, target)
}

package web_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/web"
)

func TestReadiness(t *testing.T) {
	var failure error
	s := newSite(t, web.Config{Ready: func(context.Context) error { return failure }})
	assert.Equal(t, 200, s.serve(request("GET", "/readyz", "")).Code)

	failure = errors.New("cannot write /srv/private")
	answer := s.serve(request("GET", "/readyz", ""))
	assert.Equal(t, 503, answer.Code)
	assert.Equal(t, "1", answer.Header().Get("Retry-After"))
	assert.NotContains(t, answer.Body.String(), "private")
	assert.Equal(t, 200, s.serve(request("HEAD", "/healthz", "")).Code)
}

func TestMetricsHoldNothingFromRequests(t *testing.T) {
	s := newSite(t, web.Config{})
	s.serve(request("GET", "/api/v1/tables/secret/search?q=secret", ""))
	s.serve(request("GET", "/secret", ""))
	s.serve(request("secret", "/api/v1/teams", ""))
	metrics := s.serve(request("GET", "/metrics", "")).Body.String()
	assert.Contains(t, metrics, `logbay_http_requests_total{method="GET",route="/api/v1/tables/:table/search",status="401"} 1`)
	assert.NotContains(t, metrics, "secret")
}

func TestFailuresAreLoggedButCancellationsAreNot(t *testing.T) {
	s := newSite(t, web.Config{Ready: func(context.Context) error { panic("private detail") }})
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	assert.Equal(t, 499, s.serve(request("GET", "/api/v1/users", "", "Authorization", "Bearer "+s.token).WithContext(ctx)).Code)
	assert.Empty(t, s.log.String())

	answer := s.serve(request("GET", "/readyz", ""))
	assert.Equal(t, 500, answer.Code)
	assert.NotContains(t, answer.Body.String(), "private detail")
	assert.Contains(t, s.log.String(), "private detail")
}

func TestPagesArePackedOnlyForTheNetwork(t *testing.T) {
	s := newSite(t, web.Config{})
	for peer, want := range map[string]string{"192.0.2.1:1": "gzip", "127.0.0.1:1": "", "[::1]:1": ""} {
		req := request("GET", "/login", "", "Accept-Encoding", "gzip")
		req.RemoteAddr = peer
		header := s.serve(req).Header()
		assert.Equal(t, want, header.Get("Content-Encoding"), peer)
		assert.Contains(t, header.Get("Content-Security-Policy"), "default-src 'none'")
		assert.Equal(t, "no-store", header.Get("Cache-Control"))
	}
}

package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/web"
)

func TestTheCookieServesPagesAndTheAPIUntilSignOut(t *testing.T) {
	s := newSite(t, web.Config{})
	cookie, err := http.ParseSetCookie(s.serve(request("POST", "/login", loginForm("/"))).Header().Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
	assert.False(t, cookie.Secure, "a browser would drop it on plain http")

	status := func(method, path string) int {
		return s.serve(request(method, path, "", "Cookie", cookie.Name+"="+cookie.Value, "Authorization", "Basic cHJveHk6cHJveHk=")).Code
	}
	assert.Equal(t, 200, status("GET", "/teams"))
	assert.Equal(t, 200, status("GET", "/api/v1/me"))
	assert.Equal(t, 303, status("POST", "/logout"))
	assert.Equal(t, 303, status("GET", "/teams"))
	assert.Equal(t, 401, status("GET", "/api/v1/me"))
	assert.Equal(t, 200, status("GET", "/login"), "a stale cookie must not shut its owner out")
}

func TestTheCookieIsSecureUnderHTTPS(t *testing.T) {
	s := newSite(t, web.Config{PublicURL: &url.URL{Scheme: "https", Host: "logs.example.com"}})
	answer := s.serve(request("POST", "/login", loginForm("/"), "Origin", "https://logs.example.com"))
	assert.Contains(t, answer.Header().Get("Set-Cookie"), "; Secure")
}

func TestSigningInReturnsToLocalLinksOnly(t *testing.T) {
	s := newSite(t, web.Config{})
	const link = "/teams/ops?q=a+b%26c&from=now-5m"
	login, err := url.Parse(s.serve(request("GET", link, "")).Header().Get("Location"))
	require.NoError(t, err)
	assert.Equal(t, link, login.Query().Get("next"))

	for next, want := range map[string]string{
		link: link, "": "/", "https://example.org": "/", "//example.org": "/", `/\example.org`: "/", "/\t/example.org": "/", "javascript:x": "/",
	} {
		assert.Equal(t, want, s.serve(request("POST", "/login", loginForm(next))).Header().Get("Location"), next)
		assert.Equal(t, want, s.asAdmin("GET", "/login?next="+url.QueryEscape(next), "").Header().Get("Location"), next)
	}
}

func TestOtherSitesCanChangeNothing(t *testing.T) {
	s := newSite(t, web.Config{})
	for _, route := range web.Routes() {
		if route.Method == http.MethodGet {
			continue
		}
		for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "http://example.org"} {
			answer := s.serve(request(route.Method, route.Path, loginForm("/"), "Cookie", "logbay_session="+s.token, name, value))
			assert.Equal(t, 403, answer.Code, route.Path)
			assert.Contains(t, answer.Body.String(), "another site", route.Path)
		}
	}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	guess := func(s site, peer string) (last int, retryAfter string) {
		for i := range 11 {
			req := request("POST", "/api/v1/login", `{"email":"`+adminEmail+`","password":"wrong"}`,
				"X-Forwarded-For", fmt.Sprintf("198.51.100.%d", i), "X-Real-IP", fmt.Sprintf("198.51.100.%d", i))
			req.RemoteAddr = peer
			answer := s.serve(req)
			last, retryAfter = answer.Code, answer.Header().Get("Retry-After")
		}
		return last, retryAfter
	}
	s := newSite(t, web.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}})
	for _, peer := range []string{"127.0.0.1:1", "10.2.0.1:1"} {
		status, retryAfter := guess(s, peer)
		assert.Equal(t, 429, status, peer)
		assert.NotEmpty(t, retryAfter)
	}
	status, _ := guess(s, "10.1.0.1:1")
	assert.Equal(t, 401, status, "these are eleven clients")
}

func TestASessionThatEndsDuringARequestMakesNoToken(t *testing.T) {
	s := newSite(t, web.Config{})
	body, sender := io.Pipe()
	go func() {
		defer sender.Close()
		fmt.Fprint(sender, `{"name": `)
		s.asAdmin("POST", "/api/v1/logout", "")
		fmt.Fprint(sender, `"late"}`)
	}()
	req := httptest.NewRequest(http.MethodPost, "/api/v1/me/tokens", body)
	req.Header.Set("Authorization", "Bearer "+s.token)
	assert.Equal(t, 401, s.serve(req).Code)
}

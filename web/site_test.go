package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/metadb/metadbtest"
	"github.com/logbay/logbay/web"
)

const adminEmail, password = "admin@example.com", "correct horse"

// site has real accounts, the quota warnings and alert count that every page shows, and nothing else. What needs tables is tested in e2e.
type site struct {
	http.Handler
	token string
	log   *bytes.Buffer
}

func newSite(t *testing.T, cfg web.Config) site {
	t.Helper()
	db := metadbtest.New(t)
	control, err := access.New(db, time.Now)
	require.NoError(t, err)
	s := site{log: &bytes.Buffer{}}
	cfg.Accounts = accounts.New(accounts.Config{Meta: db, Access: control, Secret: []byte("secret"), Now: time.Now})
	cfg.Log, cfg.Metrics = slog.New(slog.NewTextHandler(s.log, nil)), prometheus.NewRegistry()
	meter, err := cost.NewMeter(t.Context(), db, time.Now)
	require.NoError(t, err)
	cfg.Cost = cost.New(cost.Config{Meta: db, Access: control, Meter: meter, Disk: cost.NewDiskGuard(nil, 0, cfg.Log, time.Now), Now: time.Now})
	cfg.Alerts = alerting.New(alerting.Config{Meta: db, Access: control, Now: time.Now})
	require.NoError(t, cfg.Accounts.EnsureAdmin(context.Background(), adminEmail, password))
	session, err := cfg.Accounts.Login(context.Background(), "", accounts.LoginRequest{Email: adminEmail, Password: password})
	require.NoError(t, err)
	s.Handler, s.token = web.New(cfg), session.Token
	return s
}

// request comes from 192.0.2.1. Headers are pairs of name and value.
func request(method, target, body string, headers ...string) *http.Request {
	req := httptest.NewRequest(method, target, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	return req
}

func (s site) serve(req *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, req)
	return answer
}

func (s site) asAdmin(method, target, body string) *httptest.ResponseRecorder {
	return s.serve(request(method, target, body, "Authorization", "Bearer "+s.token))
}

func loginForm(next string) string {
	return url.Values{"email": {adminEmail}, "password": {password}, "next": {next}}.Encode()
}

type problem struct {
	Status        int
	Detail, Field string
}

func problemOf(t *testing.T, answer *httptest.ResponseRecorder) (p problem) {
	t.Helper()
	require.Equal(t, "application/problem+json", answer.Header().Get("Content-Type"), answer.Body.String())
	require.NoError(t, json.Unmarshal(answer.Body.Bytes(), &p))
	require.Equal(t, answer.Code, p.Status)
	return p
}

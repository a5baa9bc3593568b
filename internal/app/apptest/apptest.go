// Package apptest starts a whole Logbay for a test, on the engine that the test binary shares:
//
//	func TestMain(m *testing.M) { enginetest.Main(m) }
package apptest

import (
	"log/slog"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

// The administrator and the team that New makes, and the password of every user.
const (
	AdminEmail = "admin@example.com"
	Password   = "correct horse battery"
	Team       = "platform"
)

// Bay is a running Logbay with its own records.
type Bay struct {
	*app.Server
	Config app.Config
	// Admin calls the API as the administrator. It is unset after Empty.
	Admin Client

	ahead atomic.Int64
}

// LogQueries turns the query log on. It is written when the test flushes it.
func LogQueries(cfg *app.Config) { cfg.QueryLogDays, cfg.QueryLogPause = 14, time.Hour }

// Empty starts a Logbay that has no user yet, and so has a SetupURL.
func Empty(t testing.TB, adjust ...func(*app.Config)) *Bay {
	t.Helper()
	cfg, err := app.DefaultConfig()
	require.NoError(t, err)
	bay := &Bay{}
	cfg.Data, cfg.Listen = t.TempDir(), "127.0.0.1:0"
	cfg.ClickHouse, cfg.ClickHouseReader = enginetest.WriterDSN(t), enginetest.ReaderDSN(t)
	cfg.QueryLogDays = 0 // its table would cost each test a statement at the start, and an insert at the end
	cfg.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	cfg.Now = func() time.Time { return time.Now().Add(time.Duration(bay.ahead.Load())) }
	for _, change := range adjust {
		change(&cfg)
	}
	bay.Config = cfg
	bay.Server, err = app.Start(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { bay.stop(t) })
	return bay
}

// New starts a Logbay with an administrator and a team, and no table.
func New(t testing.TB, adjust ...func(*app.Config)) *Bay {
	t.Helper()
	bay := Empty(t, append(adjust, func(cfg *app.Config) { cfg.AdminEmail, cfg.AdminPassword = AdminEmail, Password })...)
	bay.Admin = SignIn(t, bay.URL, AdminEmail)
	bay.Admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": Team}).Want(t, http.StatusCreated)
	return bay
}

func (b *Bay) stop(t testing.TB) {
	// A connection that has never carried a request would hold up the stop for seconds.
	http.DefaultClient.CloseIdleConnections()
	require.NoError(t, b.Stop())
}

// Restart stops the server and starts it again on the same data folder. Its URL changes.
func (b *Bay) Restart(t testing.TB) {
	t.Helper()
	b.stop(t)
	var err error
	b.Server, err = app.Start(t.Context(), b.Config)
	require.NoError(t, err)
	b.Admin.URL = b.URL
}

// Advance moves the server's clock forward.
func (b *Bay) Advance(by time.Duration) { b.ahead.Add(int64(by)) }

// Member makes a user with a role in a team, and signs them in.
func (b *Bay) Member(t testing.TB, email, team, role string) Client {
	t.Helper()
	b.Admin.Call(t, http.MethodPost, "/users", map[string]any{"email": email, "name": email, "password": Password}).Want(t, http.StatusCreated)
	answer := b.Admin.Call(t, http.MethodPut, "/teams/"+team+"/members/"+email, map[string]any{"role": role})
	require.Less(t, answer.Status, 300, answer.Body)
	return SignIn(t, b.URL, email)
}

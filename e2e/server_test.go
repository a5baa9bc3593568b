package e2e_test

import (
	"testing"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

// startServer returns the administrator of a server that has no team and no table yet.
func startServer(t *testing.T) client {
	bay := apptest.Empty(t, func(cfg *app.Config) { cfg.AdminEmail, cfg.AdminPassword = apptest.AdminEmail, apptest.Password })
	return client{t: t, url: bay.URL}.signedInAs(apptest.AdminEmail)
}

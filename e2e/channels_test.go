package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
)

func TestChannelPages(t *testing.T) {
	var key atomic.Value
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key.Store(r.Header.Get("X-Key")); r.URL.Path != "/hush-right" {
			http.Error(w, "<b>no such hook</b>", http.StatusNotFound)
		}
	}))
	defer receiver.Close()
	bay := apptest.New(t, func(cfg *app.Config) { cfg.AllowedDestinations = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	b := newBrowser(t)
	b.signIn(bay.URL+"/teams/platform/channels", apptest.AdminEmail, apptest.Password)
	b.checkAccessibility()

	const name = "<i>on call; 值班?"
	b.follow(`a[href$="type=webhook"]`)
	b.fill("#name", name)
	b.fill("#url", receiver.URL+"/hush-wrong")
	b.fill("#headers", "X-Key hush")
	b.follow("#settings button")
	b.waitForText("#headers-note", "Name: value")
	b.checkAccessibility()
	b.fill("#headers", "X-Key: hush")
	b.follow("#settings button")
	b.waitForText("h1", name)
	b.follow("#test button")
	b.waitForText(".notice.error", "status 404. <b>no such hook</b>")
	b.waitForText("#facts", "Failing")
	assert.NotContains(t, evaluate[string](b, "document.documentElement.outerHTML"), "hush")
	b.checkAccessibility()

	b.fill("#url", receiver.URL+"/hush-right")
	b.follow("#settings button")
	b.follow("#test button")
	b.waitForText(".notice.success", "took the test")
	assert.Equal(t, "hush", key.Load())
	b.click(`input[value="headers"]`)
	b.follow("#settings button")

	b.open(bay.URL + "/teams/platform/channels?state=failed")
	b.waitForText("#channels", "Working")
	assert.NotContains(t, b.text("#deliveries"), "Delivered")
	b.checkAccessibility()
	b.follow("#channels button")
	assert.Empty(t, key.Load())
	b.click(`[popovertarget="delete"]`)
	b.follow("#delete .danger")
	b.waitForText(".empty", "no channel yet")
}

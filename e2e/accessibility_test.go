package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestThePortalsPagesAreAccessible(t *testing.T) {
	bay, b := apptest.Empty(t), newBrowser(t)
	b.open(bay.SetupURL)
	b.fill("#email", "first@example.com")
	b.fill("#password", "short")
	b.follow("main button")
	b.waitForText("#password-note", "at least 8")
	b.checkAccessibility()
	b.fill("#password", userPassword)
	b.follow("main button")
	b.waitForText(".empty", "logs has no lines yet")
	b.checkAccessibility()

	admin := client{t: t, url: bay.URL}.signedInAs("first@example.com")
	admin.addTable("shop", "orders")
	admin.addMember("viewer@example.com", "shop", "viewer")
	admin.addToken("orders", `{"name":"shipper"}`)
	admin.must("POST", "/tables/orders/ingest", `{"msg":"saved","status":200}`)
	for _, path := range []string{"/tables", "/new-table", "/teams", "/teams/shop", "/users", "/tables/missing", "/tables/orders"} {
		b.open(admin.url + path)
		evaluate[any](b, `for (const part of document.querySelectorAll("main details")) part.open = true; null`)
		b.checkAccessibility()
	}

	b.drop(tempFile(t, "old.log", lineAged(400, "too old")))
	b.waitForText("#upload", "Too old")
	b.checkAccessibility()
	b.click("#upload [data-close]")

	b.click(".user-menu summary")
	b.follow(".user-menu button")
	b.signIn(admin.url+"/login", admin.email, "not the password")
	b.waitFor(`document.querySelector(".notice.error, .field-error")`)
	b.checkAccessibility()

	evaluate[any](b, `document.querySelector("h1").style.color = "#222"; null`)
	findings := b.accessibilityFindings()
	require.Len(t, findings, 1, "the check must be able to fail")
	assert.Contains(t, findings[0], "dark: color-contrast at h1")
}

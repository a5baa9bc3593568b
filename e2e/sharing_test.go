package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestAnOwnerSharesATableChecksTheViewAndHandsItOver(t *testing.T) {
	admin := serverWithOrders(t)
	admin.must("POST", "/tables/orders/ingest",
		`{"time":"2020-03-01T10:45:00Z","service":"billing","msg":"invoice sent","card":"4111-marker","trace_id":"4bf92f3577b34da6"}`)
	admin.must("POST", "/teams", `{"name":"support"}`)
	admin.addMember("lead@example.com", "support", "owner")
	const sharingPage = "/tables/orders/sharing"
	b := newBrowser(t)
	page := searchPage{b}
	b.signIn(admin.url+sharingPage, apptest.AdminEmail, apptest.Password)
	b.waitForText(".empty", "can read this table")
	b.checkAccessibility()

	b.fill("#grantee", "support")
	b.fill("#domains", "billing, biling")
	b.fill("#filter", "(invoice")
	b.click("#grant summary")
	b.click(`.field-choices [value="card"]`)
	b.follow("#grant .primary")
	assert.Contains(t, b.text("#filter-note"), "never closed")
	b.fill("#filter", "invoice")
	evaluate[any](b, `document.querySelector("#last_day").value = "2099-12-31"`)
	b.follow("#grant .primary")
	assert.Contains(t, b.text("#grant-warnings"), `"biling"`)
	assert.Contains(t, b.text(".grant"), "until 31 Dec 2099")
	b.checkAccessibility()

	b.follow(".edit-link")
	assert.Equal(t, "card", page.value("#hidden_fields"))
	b.fill("#domains", "billing")
	b.follow("#grant .primary")
	assert.Contains(t, admin.call("GET", "/api/v1/tables/orders/grants", "").body,
		`"domains":["billing"],"filter":"invoice","hidden_fields":["card"],"expires_at":"2100-01-01T00:00:00Z"`)
	b.fill("#grantee", "Support")
	b.follow("#grant .primary")
	assert.Contains(t, b.text("#grantee-note"), "already has a grant")

	// No way on from here may drop the view, but those that say so.
	inView := func(where string) {
		t.Helper()
		b.waitForText("#view-as", "as support")
		assert.NotContains(t, evaluate[string](b, "document.body.innerHTML"), "marker", where)
		assert.Empty(t, evaluate[[]string](b, `[
			...[...document.querySelectorAll("main a[href]:not([data-table], #view-as-myself)")].map(a => a.href),
			...[...document.querySelectorAll("main form:not(#tables-form)")].map(f => f.action + "?" + new URLSearchParams(new FormData(f))),
		].filter(url => /\/(search|context|export|aggregate|series|trace)\?/.test(url) && !url.includes("view_as=support"))`), where)
	}
	b.follow(".view-as-link")
	inView("no lines in the last hour")
	b.open(admin.url + ordersRange + "&view_as=support")
	page.settle()
	assert.Equal(t, "1", page.total())
	b.click(".line .message")
	b.waitFor(`document.querySelector(".open-context")`)
	inView("an opened line")
	b.checkAccessibility()
	for _, link := range evaluate[[]string](b, `[".open-context", ".permalink", "a[href^='/trace']"].map(s => document.querySelector(s).href)`) {
		b.open(link)
		inView(link)
	}
	page.settle()
	page.choose("#view-aggregate")
	b.waitFor(`document.querySelector("#part-aggregate:not([aria-busy])")`)
	inView("an aggregate")
	b.open(admin.url + ordersRange + "&view_as=support")
	b.follow("#view-as-myself")
	assert.NotEqual(t, "1", page.total())

	admin.addMember("giver@example.com", "shop", "owner")
	signInAgain := func(email, path string) {
		evaluate[any](b, `fetch("/logout", {method: "POST"}).then(() => null)`)
		b.signIn(admin.url+path, email, apptest.Password)
	}
	signInAgain("giver@example.com", sharingPage)
	b.click("#handover summary")
	b.fill("#team", "support")
	b.follow("#handover button")
	b.waitForText("#handover", "Offered to team support")

	signInAgain("lead@example.com", "/tables")
	assert.Contains(t, b.text("tbody th"), "shared")
	b.checkAccessibility()
	b.follow(".offer .primary")
	b.open(admin.url + sharingPage)
	assert.Contains(t, b.text(".grant"), "Every line and every field")
	b.click(".grant .danger")
	b.follow(".confirm .danger")
	b.waitForText(".empty", "Only team support")
}

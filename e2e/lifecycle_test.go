package e2e_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func TestTheLifeOfATableInItsPages(t *testing.T) {
	admin, b := startServer(t), newBrowser(t)
	admin.addTable("shop", "orders")
	admin.must("POST", "/tables/orders/ingest?domain=web", lineAged(10, "old"))
	admin.must("POST", "/tables/orders/ingest?domain=audit", lineAged(10, "audited"))
	admin.must("POST", "/tables/orders/ingest", `{"msg":"paid","service":"web","key":"<b>hunter2</b>"}`)
	b.signIn(admin.url+"/tables/orders/schema", admin.email, userPassword)

	b.fill(`[name=column_name]`, "status")
	b.do(chromedp.SendKeys(chromedp.CSS(`[name=column_type]`), "int"))
	b.fill("#order_by", "nonsense")
	b.follow("#schema .cluster button")
	b.waitForText("#order_by-note", "nonsense")
	b.fill("#order_by", "status")
	b.follow("#schema .cluster button")
	b.waitForText("#review", `add column "status" (int)`)
	assert.Empty(t, admin.must("GET", "/tables/orders", "")["columns"])
	b.checkAccessibility()
	b.follow("#review .primary")
	b.waitForText("#generations", "ORDER BY: timestamp → status, timestamp")
	b.click("[data-remove-row]")
	b.fill("#order_by", "")
	b.follow("#schema .cluster button")
	b.waitForText("#review", `drop column "status"`)

	b.follow(`.page-tabs a[href$="/retention"]`)
	b.fill("#retention_days", "3")
	b.fill("[name=domain]", "audit")
	b.follow("[data-save]")
	b.waitForText("#domain-days-note", "whole number")
	b.fill("[name=domain_days]", "365")
	b.follow("[data-save]")
	b.waitForText("#review", "This deletes 1 line")
	assert.Len(t, admin.column("orders", "message"), 3)
	b.checkAccessibility()
	b.follow("#review .danger")
	assert.ElementsMatch(t, []string{"audited", "paid"}, admin.column("orders", "message"))

	b.fill("#query", "hunter2")
	b.follow("#erase button")
	b.waitForText("#review", "key=<b>hunter2</b>")
	assert.NotContains(t, b.location().String(), "hunter2")
	b.fill("#reason", "hunter2 leaked")
	b.follow("#review .danger")
	b.waitForText("#reason-note", "must not repeat")
	b.checkAccessibility()
	b.fill("#reason", "SEC-1")
	b.follow("#review .danger")
	b.waitForText("#erasures", "No search finds the lines")
	assert.NotContains(t, b.text("main"), "hunter2")
	assert.Equal(t, []string{"audited"}, admin.column("orders", "message"))
	b.checkAccessibility()

	b.disableScripts()
	admin.must("DELETE", "/tables/orders", "")
	admin.must("POST", "/tables", `{"name":"orders","team":"shop"}`)
	b.open(admin.url + "/dropped-tables")
	b.follow(".restore button")
	b.waitForText("#name-note", "is taken")
	b.follow("#rename button")
	b.waitForText("h1", "orders-restored")
	assert.Equal(t, "map[audit:365]", fmt.Sprint(admin.must("GET", "/tables/orders-restored", "")["domain_retention_days"]))
	admin.must("DELETE", "/tables/orders", "")
	b.open(admin.url + "/dropped-tables")
	b.click(".actions > button")
	b.follow(".confirm .danger")
	b.waitForText(".empty", "Nothing to restore")
}

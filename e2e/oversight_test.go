package e2e_test

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOwnerEditsTheTeamAsCodeAndFindsItInTheAuditLog(t *testing.T) {
	admin, b := startServer(t), newBrowser(t)
	admin.addTable("shop", "orders")
	owner := admin.addMember("owner@example.com", "shop", "owner")
	owner.must("POST", "/tables/orders/ingest", lineAged(20, "old"))
	b.setZone("Asia/Kathmandu")
	b.signIn(admin.url+"/teams/shop/as-code", owner.email, userPassword)
	b.checkAccessibility()

	edit := func(from, to string) {
		evaluate[any](b, `document.querySelector("#text").value = document.querySelector("#text").value.replace(`+jsString(from)+`, `+jsString(to)+`); null`)
	}
	edit("30", "a week")
	b.follow("#file button")
	b.waitForText(".notice.error", "Line 4, tables[0].retention_days")
	b.waitForText(".notice.error pre", "retention_days: a week")
	edit("a week", "7")
	b.follow("#file button")
	b.waitForText("#plan", "Removes 1 line")
	b.checkAccessibility()

	edit("7", "6")
	b.follow("#plan button")
	b.waitForText(".notice.error", "nothing was applied")
	b.waitForText("#plan", "30 days → 6 days")
	require.Len(t, owner.column("orders", "message"), 1)
	b.follow("#plan button")
	b.waitForText(".notice.success", "Applied 1 change")
	assert.Empty(t, owner.column("orders", "message"))

	b.follow(".notice.success a")
	b.waitForText("tbody tr:first-child", "30 days → 6 days")
	b.checkAccessibility()
	shown, err := time.Parse(time.DateTime+" -07:00", b.text("tbody time")+" +05:45")
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), shown, time.Hour, "the time is on the viewer's clock")
	b.follow(`tbody a[href*="actor="]`)
	assert.NotContains(t, b.text("tbody"), admin.email)
	b.fill("#q", "nothing")
	b.follow(".audit-filters button")
	b.waitForText(".empty", "No entry matches")
}

func TestTheAuditExportIsSafeInASpreadsheet(t *testing.T) {
	admin := startServer(t)
	admin.addTable("-2-3", "orders")
	got := admin.call("GET", api+"/audit/export?action=table.create&tz=Asia/Tokyo&bom=true", "")
	require.Equal(t, 200, got.status, got.body)
	text, marked := strings.CutPrefix(got.body, "\uFEFF")
	assert.True(t, marked)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"time", "actor", "address", "team", "action", "target", "detail", "id"}, rows[0])
	assert.Equal(t, []string{admin.email, "127.0.0.1", "'-2-3", "table.create", "orders"}, rows[1][1:6])
	assert.True(t, strings.HasSuffix(rows[1][0], "+09:00"), rows[1][0])
}

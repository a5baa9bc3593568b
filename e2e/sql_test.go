package e2e_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestSQLConsole(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "shop-eu", nil)
	bay.Admin.Ingest(t, "shop-eu", `{"level":"error","msg":"<b>timeout</b>","http":{"status":504}}`, `{"level":"info","msg":"paid","http":{"status":200}}`)
	b := newBrowser(t)
	typed := func(want string) {
		b.waitFor(fmt.Sprintf(`document.querySelector("#sql-text").value === %s`, jsString(want)))
	}
	accept := func(keys, suggestion string) {
		b.typeKeys(keys)
		b.waitForText("#sql-suggestions [aria-selected=true]", suggestion)
		b.typeKeys(kb.Tab)
	}

	b.signIn(bay.URL+"/tables/shop-eu/search?q=timeout", apptest.AdminEmail, apptest.Password)
	b.follow("#open-as-sql")
	b.waitForText(".sql-rows", "<b>timeout</b>")
	b.waitForText("#sql-count", "1 row")
	assert.Contains(t, b.location().Query().Get("sql"), "FROM `shop-eu`\nWHERE search('timeout')")
	b.checkAccessibility()

	b.open(bay.URL + "/sql")
	b.checkAccessibility()
	b.click("#sql-text")
	accept("SELECT htt", "http.status")
	accept(", count() FROM sh", "shop-eu")
	accept(" WHERE level = 'er", "error")
	b.typeKeys(" GROUP BY 1")
	const sql = "SELECT http.status, count() FROM `shop-eu` WHERE level = 'error' GROUP BY 1"
	typed(sql)
	b.click("#sql-run")
	b.waitForText(".sql-rows", "504")
	assert.Equal(t, sql, b.location().Query().Get("sql"))
	b.click("[data-show=bars]")
	b.waitForText(".sql-bars", "504")
	b.checkAccessibility()
	b.waitFor(`fetch(document.querySelector("#sql-csv").href).then(r => r.text()).then(text => window.exported = text), window.exported === "http.status,count()\n504,1\n"`)

	b.fill("#sql-text", "SELECT levle FROM `shop-eu`")
	b.click("#sql-run")
	b.waitForText("#sql-problem", "Did you mean level?")
	assert.Equal(t, len("SELECT "), evaluate[int](b, `document.querySelector("#sql-text").selectionStart`))
	b.click("#sql-history summary")
	b.waitForText("#sql-history-list", "search('timeout')")
	assert.NotContains(t, b.text("#sql-history-list"), "levle")
	b.click("#sql-history-list button")
	typed(sql)

	b.disableScripts()
	b.open(bay.URL + "/sql?show=lines&sql=" + url.QueryEscape("SELECT toStartOfDay(timestamp) AS day, level, count() FROM `shop-eu` GROUP BY ALL"))
	b.click("#sql-range summary")
	b.follow("[name=preset][value=now-24h]")
	assert.Contains(t, b.text("#sql-range"), "Last 24 hours")
	assert.Contains(t, b.text(".chart-legend"), "error")
}

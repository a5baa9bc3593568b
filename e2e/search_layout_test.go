package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (p searchPage) download(selector string) string {
	return evaluate[string](p.browser, fmt.Sprintf(`fetch(document.querySelector(%s).href).then((r) => r.text())`, jsString(selector)))
}

// addLines makes a table of team shop that keeps its lines for ever.
func (c client) addLines(table string, lines ...map[string]any) {
	c.t.Helper()
	c.must("POST", "/tables", `{"name":"`+table+`","team":"shop","retention_days":0}`)
	for chunk := range slices.Chunk(lines, 5000) {
		var body strings.Builder
		for _, line := range chunk {
			require.NoError(c.t, json.NewEncoder(&body).Encode(line))
		}
		c.must("POST", "/tables/"+table+"/ingest", body.String())
	}
}

func TestWorkingWithLines(t *testing.T) {
	admin := serverWithOrders(t)
	shared := openSearch(t, admin, ordersRange)
	for name, test := range map[string]func(*testing.T, client, searchPage){
		"columns": testColumns, "keys": testKeys, "export": testExport, "arrival": testArrivalChip, "several tables": testSeveralTables,
		"links": testLinksOfALine, "stacks and JSON": testStacksAndJSON, "huge lines": testHugeLines, "zones": testBarsInZones, "spikes": testSpikes,
		"search fields": testOwnSearchFields, "a pasted error": testAPastedErrorIsFollowed,
	} {
		t.Run(name, func(t *testing.T) {
			admin.t = t
			page := searchPage{&browser{t: t, ctx: shared.ctx}}
			page.open(admin.url + ordersRange + "&q=timeout")
			test(t, admin, page)
		})
	}
}

func testColumns(t *testing.T, _ client, page searchPage) {
	columns := func() []string { return page.location().Query()["column"] }
	page.click(".line .message")
	page.choose(`.line-detail [name=add_column][value=status]`)
	assert.Equal(t, []string{"level", "domain", "host", "status", "message"}, columns())
	page.waitFor(`document.querySelector(".line-detail [name=remove_column][value=status]")`)
	page.checkAccessibility()
	page.choose(`.line-detail [name=remove_column][value=host]`)

	page.click("#column-status")
	page.press(kb.Tab + kb.Enter)
	assert.Equal(t, []string{"level", "status", "domain", "message"}, columns())
	assert.Equal(t, "column-status", evaluate[string](page.browser, "document.activeElement.id"), "the focus moves with the column")

	evaluate[any](page.browser, `for (const [type, name] of [["dragstart", "level"], ["dragover", "message"], ["drop", "message"], ["dragend", "level"]])
		document.querySelector("th[data-column=" + name + "]").dispatchEvent(new DragEvent(type, { bubbles: true, cancelable: true })); null`)
	page.settle()
	page.search("saved")
	page.open(page.location().String())
	assert.Equal(t, []string{"204", "ship", "order 299 saved", "info"}, page.texts(".line:first-child > td")[1:5])

	page.click("#column-domain")
	page.choose(`[data-column=domain] hr + a`)
	assert.Empty(t, columns())
}

func testKeys(t *testing.T, _ client, page searchPage) {
	page.press("?")
	page.waitForText("#shortcuts", "Zoom out")
	page.checkAccessibility()
	page.press(kb.Escape + "s")
	assert.Equal(t, "order 0 timeout", page.text(".line .message"))
	page.press(",")
	assert.Equal(t, "2020-03-01T09:10:00Z 2020-03-01T10:00:00Z", page.span())
	page.press(".")
	page.press("h" + kb.ArrowLeft + kb.Enter)
	assert.Equal(t, "order 280 timeout", page.text(".line .message"))
	page.press("2")
	assert.Equal(t, "patterns", page.parameter("view"))
	page.press("5")
	assert.Zero(t, page.count(".histogram"))
	page.press("1")
	page.press("/s")
	assert.Regexp(t, "s$", page.value("#search-query"))
	assert.Equal(t, "asc", page.parameter("order"), "typing is no shortcut")
}

func testExport(t *testing.T, admin client, page searchPage) {
	page.open(admin.url + ordersSearch + "?from=2020-03-01T10:45:00Z&q=timeout&domain=cart&column=status&column=message&tz=Asia/Tokyo")
	admin.must("POST", "/tables/orders/ingest", `{"service":"cart","msg":"a timeout since the page was loaded"}`)
	page.press("e")
	page.checkAccessibility()
	assert.Regexp(t, `^timestamp,status,message\n2020-03-01.19:45:00\S*,200,order 270 timeout\n$`, page.download("#export-columns"))
	assert.Contains(t, page.download("#export-csv"), "service")
	assert.JSONEq(t, `{"timestamp":"2020-03-01T10:45:00Z","domain":"cart","level":"error","host":"web-0","message":"order 270 timeout","service":"cart","status":200}`,
		page.download("#export-json"))
}

func testArrivalChip(t *testing.T, admin client, page searchPage) {
	page.open(admin.url + ordersRange + "&arrived_from=2020-03-01T10:00:00Z&arrived_to=2020-03-01T10:05:00Z")
	assert.Equal(t, "Arrived Mar 1, 2020, 10:00 – 10:05", page.text("#arrival span"))
	assert.Zero(t, page.count(".line"))
	page.checkAccessibility()
	page.choose("#arrival a")
	assert.Equal(t, "300", page.total())
	assert.Zero(t, page.count("#arrival"))
}

func testSeveralTables(t *testing.T, admin client, page searchPage) {
	admin.addLines("mail", map[string]any{"time": "2020-03-01T10:49:55Z", "service": "smtp", "msg": "relay timeout"})
	admin.addLines("bare1")
	admin.addLines("bare2")
	page.open(page.location().String())
	page.press("T")
	page.click(`#table-picker [value=mail]`)
	page.checkAccessibility()
	page.follow("#ticked-tables")
	assert.Equal(t, "timeout · mail, orders · Logbay", evaluate[string](page.browser, "document.title"))
	assert.Equal(t, "31", page.total())
	assert.Equal(t, []string{"mail", "orders"}, page.texts(".line .table-name")[:2])
	page.click(".line .message")
	page.waitForText(".line-detail", "relay timeout")
	assert.Contains(t, page.download("#export-columns"), ",mail,")

	page.drop(tempFile(t, "stray.log", "a line"))
	page.search("")
	page.waitFor(`(scrollTo(0, 1e6), document.querySelectorAll(".line .table-name").length === 301)`)
	page.click("#domain-picker summary")
	page.waitForText("#domain-list", "cart")
	page.choose(`#domain-list [value=smtp]`)
	page.press(kb.Escape + "h" + kb.Enter)
	assert.Equal(t, "2020-03-01T10:49:30Z 2020-03-01T10:50:00Z", page.span())
	assert.Equal(t, "1", page.total())

	page.press("T")
	page.click(`#table-picker [value=orders]`)
	page.follow("#ticked-tables")
	assert.Equal(t, "/tables/mail/search", page.location().Path)
	page.press("T")
	page.follow("#all-tables")
	assert.Equal(t, "*", page.parameter("table"))
	assert.Equal(t, "All tables", page.text("#table-picker strong"))

	page.open(admin.url + "/search?table=bare1&table=bare2")
	assert.Equal(t, []string{"bare1", "bare2"}, page.texts(".empty a"))
}

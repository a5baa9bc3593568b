package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (p searchPage) texts(selector string) []string {
	return evaluate[[]string](p.browser, fmt.Sprintf(`[...document.querySelectorAll(%s)].map((e) => e.innerText.trim())`, jsString(selector)))
}

func (p searchPage) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
	p.settle()
}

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

func testLinksOfALine(t *testing.T, admin client, page searchPage) {
	admin.addLines("traced",
		map[string]any{"time": "2020-03-01T11:00:01.5Z", "msg": "charged", "user": "ann", "req_id": "r1", "traceId": "a&b"},
		map[string]any{"time": "2020-03-01T11:00:00Z", "msg": "untraced", "request_id": "-"})
	page.open(admin.url + "/tables/traced/search?from=2020-03-01T11:00:00Z&column=message")
	href := func(selector string) string {
		return evaluate[string](page.browser, fmt.Sprintf(`document.querySelector(%s).getAttribute("href")`, jsString(selector)))
	}
	assert.Equal(t, 1, page.count(".to-trace"))
	assert.Equal(t, "/trace?id=a%26b", href(".to-trace"))

	evaluate[any](page.browser, `navigator.clipboard.writeText = async (text) => { window.copied = text }; null`)
	page.press("jy" + kb.Enter)
	page.waitForText(".line-detail", "charged")
	link := evaluate[string](page.browser, "copied")
	assert.Regexp(t, `/tables/traced/search\?line=\d+&at=1583060401$`, link)
	assert.Equal(t, link, admin.url+href(".permalink"))
	assert.Equal(t, 2, page.count(".open-trace"))
	assert.Regexp(t, `^/tables/traced/context\?id=\d+&at=1583060401&column=message$`, href(".open-context"))
	assert.Equal(t, href(".open-context")+"&by=user", href(`.same-value[title$=user]`))

	page.open(link)
	page.waitForText(".line-detail", "charged")
	page.checkAccessibility()
}

func testStacksAndJSON(t *testing.T, admin client, page searchPage) {
	admin.addLines("crashes", map[string]any{
		"msg":  "Boom\n" + strings.Repeat("\tat a.B.c(B.java:1)\n", 40) + "\tat a.Deep.down(Deep.java:2)\nCaused by: disk full",
		"body": `sent {"user":{"id":7}}`,
	})
	page.open(admin.url + "/tables/crashes/search")
	assert.Regexp(t, `^Boom\n\tat a.B.c\(B.java:1\)40 more frames\s*Caused by: disk full$`, page.text(".line .message"))
	page.click(".line .message")
	page.waitForText(".line-detail", "sent {\n  \"user\": {\n    \"id\": 7\n  }\n}")
	assert.NotContains(t, page.text(".line-detail"), "Deep")
	page.checkAccessibility()
	page.click(".frames summary")
	page.waitForText(".line-detail", "Deep")

	height := func() int { return evaluate[int](page.browser, `document.querySelector(".line").offsetHeight`) }
	wrapped := height()
	page.press("w")
	assert.Equal(t, "false", page.parameter("wrap"))
	assert.Less(t, height(), wrapped/2)
}

func testHugeLines(t *testing.T, admin client, page searchPage) {
	const size = 4<<20 - 100
	admin.addLines("huge",
		map[string]any{"msg": "x " + strings.Repeat("a", size)},
		map[string]any{"msg": strings.Repeat("x ", size/2)},
		map[string]any{"msg": "x\n" + strings.Repeat(" at x\n", size/7)},
		map[string]any{"msg": "x", "value": strings.Repeat("[{", size/2)})
	page.open(admin.url + "/tables/huge/search?q=x&column=value&column=message")
	weight := func() int { return evaluate[int](page.browser, `document.querySelector(".lines").innerHTML.length`) }
	assert.Less(t, weight(), 30_000)
	evaluate[any](page.browser, `document.querySelectorAll(".line .time a").forEach((link) => link.click()); null`)
	page.waitFor(`document.querySelectorAll(".line-detail .whole").length === 4`)
	assert.Less(t, weight(), 600_000)
}

func testBarsInZones(t *testing.T, admin client, page searchPage) {
	var lines []map[string]any
	for i := range 96 { // every hour, around the end of Europe's summer time on the 25th
		lines = append(lines, map[string]any{"time": time.Date(2020, 10, 23, i, 30, 0, 0, time.UTC).Unix(), "msg": "tick"})
	}
	admin.addLines("hourly", lines...)
	const days, hours = "from=2020-08-15T00:00:00Z&to=2020-11-01T00:00:00Z", "from=2020-10-23T00:00:00Z&to=2020-10-27T00:00:00Z"
	for search, bars := range map[string][]string{
		"tz=Europe/Berlin&" + days:   {"Oct 24, 2020, 00:00 – Oct 25, 2020, 00:00: 24", "Oct 25, 2020, 00:00 CEST – Oct 26, 2020, 00:00 CET: 25"},
		"tz=Europe/Berlin&" + hours:  {"Oct 25, 2020, 02:00 CEST – 02:00 CET: 1", "Oct 25, 2020, 02:00 – 03:00: 1"},
		"tz=Asia/Kathmandu&" + days:  {"Oct 23, 2020, 00:00 – Oct 24, 2020, 00:00: 18"},
		"tz=Asia/Kathmandu&" + hours: {"Oct 23, 2020, 06:00 – 07:00: 1"},
	} {
		page.open(admin.url + "/tables/hourly/search?" + search)
		assert.Subset(t, evaluate[[]string](page.browser, `[...document.querySelectorAll(".bar")].map((bar) => bar.ariaLabel.replace(" no level", ""))`), bars, search)
	}
}

func testSpikes(t *testing.T, admin client, page searchPage) {
	spike := func() string { return page.parameter("spike_from") + " " + page.parameter("spike_to") }
	assert.Zero(t, page.count(".spike"))
	page.press("h" + kb.Enter)
	page.choose("#span-changes")
	assert.Equal(t, "2020-03-01T10:48:00Z 2020-03-01T10:48:30Z", spike())
	assert.Equal(t, "2020-03-01T10:46:00Z 2020-03-01T10:49:30Z", page.span())

	var lines []map[string]any
	for i := range 100 {
		lines = append(lines, map[string]any{"time": 1583056800 + 30*i, "msg": "fine"}, map[string]any{"time": 1583058000 + i/2, "level": "error", "msg": "down"})
	}
	admin.addLines("spiky", lines...)
	page.open(admin.url + strings.Replace(ordersRange, "orders", "spiky", 1))
	page.choose("#spike-changes")
	assert.Equal(t, "changes", page.parameter("view"))
	assert.Equal(t, "2020-03-01T10:20:00Z 2020-03-01T10:21:00Z", spike())

	page.do(chromedp.MouseClickXY(page.point(".bar", 0.5)))
	page.settle()
	assert.Equal(t, "2020-03-01T10:00:00Z 2020-03-01T10:00:30Z", spike())
	page.dragAcross(0.201, 0.601)
	assert.Regexp(t, `^2020-03-01T10:10:0\d\S*Z 2020-03-01T10:30:0\d\S*Z$`, spike())
	assert.Equal(t, "2020-03-01T10:00:00Z 2020-03-01T10:50:00Z", page.span(), "a drag selects, and does not zoom")
	assert.InDelta(t, 40, evaluate[float64](page.browser, `document.querySelector(".plot .spike").width.baseVal.valueInSpecifiedUnits`), 0.5)

	page.press(",")
	assert.Empty(t, page.parameter("spike_from"), "a spike outside the range is forgotten")
}

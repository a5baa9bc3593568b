package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	ordersSearch = "/tables/orders/search"
	ordersRange  = ordersSearch + "?from=2020-03-01T10:00:00Z&to=2020-03-01T10:50:00Z"
)

// serverWithOrders has 300 lines in ordersRange, one every ten seconds. Every tenth is an error.
func serverWithOrders(t *testing.T) client {
	admin := startServer(t)
	admin.addTable("shop", "orders")
	admin.must("PATCH", "/tables/orders", `{"retention_days":0}`)
	var lines strings.Builder
	for i := range 300 {
		level, message := "info", "saved"
		if i%10 == 0 {
			level, message = "error", "timeout"
		}
		fmt.Fprintf(&lines, `{"time":%d,"level":%q,"service":%q,"host":"web-%d","msg":"order %d %s","status":%d}`+"\n",
			time.Date(2020, 3, 1, 10, 0, 10*i, 0, time.UTC).Unix(), level, []string{"cart", "pay", "ship"}[i%3], i%2, i, message, 200+i%5)
	}
	admin.must("POST", "/tables/orders/ingest", lines.String())
	return admin
}

// searchPage is a browser on the search page.
type searchPage struct{ *browser }

func openSearch(t *testing.T, admin client, path string) searchPage {
	page := searchPage{newBrowser(t)}
	page.setZone("UTC")
	page.signIn(admin.url+path, admin.email, userPassword)
	page.settle()
	return page
}

func (p searchPage) settle() {
	p.t.Helper()
	p.waitFor(`document.querySelector("#search:not([aria-busy])")`)
}

// choose clicks something that starts a search, and waits for the answer.
func (p searchPage) choose(selector string) {
	p.t.Helper()
	p.click(selector)
	p.settle()
}

func (p searchPage) search(query string) {
	p.t.Helper()
	p.fill("#search-query", query+kb.Enter)
	p.settle()
}

func (p searchPage) total() string { return p.text("#search-total") }

func (p searchPage) parameter(name string) string { return p.location().Query().Get(name) }

func (p searchPage) span() string { return p.parameter("from") + " " + p.parameter("to") }

func (p searchPage) value(selector string) string {
	return evaluate[string](p.browser, fmt.Sprintf(`document.querySelector(%s).value`, jsString(selector)))
}

func (p searchPage) count(selector string) int {
	return evaluate[int](p.browser, fmt.Sprintf(`document.querySelectorAll(%s).length`, jsString(selector)))
}

// point is the place that lies a share of the way across an element.
func (p searchPage) point(selector string, across float64) (x, y float64) {
	box := evaluate[struct{ X, Y, Width, Height float64 }](p.browser,
		fmt.Sprintf(`document.querySelector(%s).getBoundingClientRect().toJSON()`, jsString(selector)))
	return box.X + across*box.Width, box.Y + box.Height/2
}

// dragAcross drags the mouse over the histogram, between two shares of its width.
func (p searchPage) dragAcross(start, end float64) {
	p.t.Helper()
	left, y := p.point(".plot", start)
	right, _ := p.point(".plot", end)
	held := func(p *input.DispatchMouseEventParams) { p.Button, p.Buttons, p.ClickCount = "left", 1, 1 }
	p.do(
		chromedp.MouseEvent("mousePressed", left, y, held),
		chromedp.MouseEvent("mouseMoved", left+20, y, held),
		chromedp.MouseEvent("mouseMoved", right, y, held),
		chromedp.MouseEvent("mouseReleased", right, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
	p.settle()
}

func TestSearchingInPlace(t *testing.T) {
	admin := serverWithOrders(t)
	admin.must("POST", "/tables", `{"name":"fresh","team":"shop"}`)
	page := openSearch(t, admin, ordersSearch)
	evaluate[bool](page.browser, `window.neverReloaded = true`)

	page.waitForText(".empty", "Mar 1, 2020, 10:00:00 – 10:49:50")
	page.choose("#search-span")
	assert.Equal(t, "300", page.total())

	page.typeKeys("/")
	assert.Equal(t, "search-query", evaluate[string](page.browser, "document.activeElement.id"))
	page.search("timeout")
	assert.Equal(t, "30", page.total())
	assert.Equal(t, "timeout", page.parameter("q"))
	assert.Equal(t, 30, page.count(".line mark"))
	assert.Equal(t, "order 290 timeout", page.text(".line .message"))

	page.choose("#search-order")
	assert.Equal(t, "order 0 timeout", page.text(".line .message"))

	page.search("timeout (a")
	assert.Equal(t, "(", page.text(".mistake mark"))
	assert.Equal(t, 8, evaluate[int](page.browser, `document.querySelector("#search-query[aria-invalid=true]").selectionStart`))
	assert.Zero(t, page.count(".line"))

	evaluate[any](page.browser, "history.back()")
	page.waitForText(".line .message", "order 0 timeout")
	assert.Equal(t, "timeout", page.value("#search-query[aria-invalid=false]"))
	evaluate[any](page.browser, "history.forward()")
	page.waitForText(".notice", "never closed")

	page.search("stauts:200")
	assert.Contains(t, page.text(".notice.warning"), `"status"`)
	page.choose(`[data-search="as-is"]`)
	assert.Equal(t, "300", page.total())

	page.click("#domain-picker summary")
	page.waitForText("#domain-list", "100")
	page.choose(`#domain-list [value="pay"]`)
	page.fill("#domain-finder", "shi"+kb.Enter)
	page.settle()
	assert.Equal(t, "200", page.total())
	assert.ElementsMatch(t, []string{"pay", "ship"}, page.location().Query()["domain"])
	assert.True(t, evaluate[bool](page.browser, `window.neverReloaded`))

	page.search("timeout")
	page.open(page.location().String())
	assert.Equal(t, "20", page.total(), "the address reproduces the view")
	assert.Equal(t, "order 10 timeout", page.text(".line .message"))

	page.search("saved")
	page.click("#table-picker summary")
	page.follow(`a[data-table][href*="/fresh/"]`)
	page.waitForText(".empty", "Load sample logs")
	assert.Equal(t, "saved", page.value("#search-query"))
	assert.Empty(t, page.parameter("domain"))
}

func TestASlowSearchIsAbortedByTheNextAndAFailureIsShown(t *testing.T) {
	page := openSearch(t, serverWithOrders(t), ordersRange)
	// The network holds one request back, and later drops another.
	evaluate[any](page.browser, `{
		const send = fetch;
		window.fetch = async (url, options) => {
			const query = url.searchParams.get("q");
			if (query === "lost") throw new TypeError("offline");
			if (query === "saved") await new Promise((resolve) => Object.assign(window, { release: resolve, held: options.signal }));
			return send(url, options);
		};
		null }`)
	page.fill("#search-query", "saved"+kb.Enter)
	page.waitFor(`document.querySelector("#search[aria-busy]")`)
	page.search("timeout")
	assert.True(t, evaluate[bool](page.browser, `release(), held.aborted`))
	assert.Equal(t, "30", page.total())

	page.search("lost")
	assert.Contains(t, page.text("#search-results"), "could not be reached")
	assert.Zero(t, page.count(".line"), "old rows would pass for the answer")
}

func TestChoosingATime(t *testing.T) {
	admin := serverWithOrders(t)
	page := searchPage{newBrowser(t)}
	page.setZone("Asia/Tokyo")
	page.signIn(admin.url+ordersRange, admin.email, userPassword)
	page.waitForText(".line .time", "2020-03-01 19:49:50.000")
	assert.False(t, evaluate[bool](page.browser, `performance.getEntriesByType("resource").some(({ name }) => name.includes("fragment=") && !name.includes("part="))`),
		"the first search already has the zone")

	left, y := page.point(".plot", 0.201)
	page.do(chromedp.MouseEvent("mouseMoved", left, y))
	page.waitForText(".tooltip", "Mar 1, 2020, 19:10:00 – 19:10:30")
	assert.Regexp(t, `(?s)info\s*2.*error\s*1.*all\s*3`, page.text(".tooltip"))

	page.dragAcross(0.201, 0.601)
	assert.Regexp(t, `^2020-03-01T10:10:0\dZ 2020-03-01T10:30:0\dZ$`, page.span())
	assert.Equal(t, "120", page.total())

	page.click("#time-range")
	page.fill("#time-from", "2020-03-01 19:20")
	page.fill("#time-to", "2020-03-01 19:30"+kb.Enter)
	page.settle()
	assert.Equal(t, "2020-03-01T10:20:00Z 2020-03-01T10:30:00Z", page.span())
	page.choose("#time-earlier")
	page.choose("#time-zoom-out")
	page.choose("#time-later")
	assert.Equal(t, "2020-03-01T10:25:00Z 2020-03-01T10:45:00Z", page.span())

	page.do(chromedp.MouseClickXY(page.point(".bar", 0.5)))
	page.settle()
	assert.Equal(t, "2020-03-01T10:25:00Z 2020-03-01T10:25:15Z", page.span())
	assert.Equal(t, "2", page.total())

	page.click("#time-range")
	page.choose(`#time-picker a[href*="tz=UTC"]`)
	assert.Equal(t, "2020-03-01 10:25:10.000", page.text(".line .time"), "the parameter wins over the browser's zone")

	page.fill("#search-query", "typed")
	page.click("#time-range")
	page.choose(`.presets a[href*="now-15m"]`)
	assert.Equal(t, "Last 15 minutes", page.text("#time-range"))
	assert.Equal(t, "typed", page.parameter("q"))
}

func TestReadingAndFilteringLines(t *testing.T) {
	page := openSearch(t, serverWithOrders(t), ordersRange)
	assert.Equal(t, 100, page.count(".line"))
	page.waitFor(`(scrollTo(0, 1e6), !document.querySelector("#more-lines"))`)
	assert.Equal(t, []int{300, 300}, evaluate[[]int](page.browser,
		`{ const all = [...document.querySelectorAll(".line .message")].map((cell) => cell.innerText); [all.length, new Set(all).size] }`))

	page.search("order OR timeout")
	page.typeKeys(kb.Escape + "jjjk" + kb.Enter)
	page.waitForText(".line-detail", "order 298 saved")
	assert.Equal(t, "order", page.text(".line-detail mark"))

	evaluate[any](page.browser, `navigator.clipboard.writeText = async (text) => { window.copied = text }; null`)
	page.click(".line-detail button[data-copy]")
	var copied map[string]any
	require.NoError(t, json.Unmarshal([]byte(evaluate[string](page.browser, "copied")), &copied))
	assert.Subset(t, copied, map[string]any{"message": "order 298 saved", "status": 203.0, "timestamp": "2020-03-01T10:49:40Z"})

	page.choose(`.line-detail [value="status=203"]`)
	assert.Equal(t, "(order OR timeout) status=203", page.value("#search-query"))
	assert.Equal(t, "60", page.total())

	page.click(".line .message")
	page.choose(`.line-detail [value="status!=203"]`)
	page.choose(`.series[value="level=error"]`)
	assert.Equal(t, "(order OR timeout) status!=203 level=error", page.parameter("q"))
	assert.Equal(t, "30", page.total())

	page.do(chromedp.EmulateViewport(360, 700))
	page.click(".line .message")
	page.waitForText(".line-detail", "order 290 timeout")
	assert.Equal(t, 360, evaluate[int](page.browser, `Math.max(innerWidth, document.documentElement.scrollWidth)`), "nothing sticks out on a phone")
	page.click(".line .message")
	assert.Zero(t, page.count(".line-detail"))
}

func TestAwkwardLinesAreHarmlessAndTheirFiltersFindThem(t *testing.T) {
	admin := startServer(t)
	admin.addTable("shop", "orders")
	wide := map[string]any{"msg": strings.Repeat("wide ", 700_000)}
	for i := range 1990 {
		wide[fmt.Sprint("field", i)] = i
	}
	for _, line := range []map[string]any{wide, {
		"msg": "<script>window.ran=1</script>\x1b]0;x\a \u202egpj.exe\r\n\tat a\\b", "level": "<img src=x onerror=window.ran=1>",
		`"><img src=x>`: "a* OR b", "num.n": 1e-7, "a.keyword": "", "_exists_": true, "big": 9007199254740993, "nul": "a\x00b",
		"long": strings.Repeat("é.", 2000), "tags": []any{"a b", 1.5, false, "x\ny"}, "objects": []any{map[string]any{"a": 1}}, "none": []any{},
	}} {
		text, err := json.Marshal(line)
		require.NoError(t, err)
		admin.must("POST", "/tables/orders/ingest", string(text))
	}
	page := openSearch(t, admin, ordersSearch)

	page.click(".line .message")
	page.waitForText(".line-detail", "<script>window.ran=1</script>‹U+001B›]0;x‹U+0007› ‹U+202E›gpj.exe")
	assert.False(t, evaluate[bool](page.browser, `"ran" in window`))
	assert.Zero(t, page.count("#search img, #search script"))
	for class, want := range map[string]int{"keep": 1, "drop": 0} {
		filters := evaluate[[]string](page.browser, `[...document.querySelectorAll(".line-detail .`+class+`")].map((button) => button.value)`)
		require.Len(t, filters, 16)
		for _, filter := range filters {
			assert.EqualValues(t, want, admin.must("GET", "/tables/orders/search?q="+url.QueryEscape("script "+filter), "")["total"], "%.80s", filter)
		}
	}

	page.search("wide")
	page.click(".line .message")
	page.waitForText(".line-detail", "3.5 MB more")
	assert.Equal(t, 3_500_000, evaluate[int](page.browser, `fetch(document.querySelector(".whole").href).then((r) => r.text()).then((text) => text.length)`))
	assert.Equal(t, 100, page.count(".line-detail dt"))
	page.click(".all-fields")
	page.waitFor(`document.querySelectorAll(".line-detail dt").length === 1992`)
}

func TestSearchingWithoutScripts(t *testing.T) {
	admin := serverWithOrders(t)
	page := searchPage{newBrowser(t)}
	page.disableScripts()
	page.signIn(admin.url+ordersRange, admin.email, userPassword)

	page.fill("#search-query", "saved")
	page.follow("#search-submit")
	assert.Equal(t, "270", page.total())
	page.follow("#more-lines")
	assert.Equal(t, "order 188 saved", page.text(".line .message"))

	page.click("#domain-picker summary")
	page.follow(`#domain-list a[href*="part=domains"]`)
	page.click(`#domain-list [value="pay"]`)
	page.follow("#domain-list button")
	assert.Equal(t, "90", page.total())

	page.follow(".bar")
	assert.Equal(t, "2020-03-01T10:00:00Z 2020-03-01T10:00:30Z", page.span())
	page.follow(".line .time a")
	page.follow(`.line-detail [value="status=201"]`)
	assert.Equal(t, "status=201", page.parameter("q"))
	page.waitForText(".line .message", "order 1 saved")
}

func TestBadAddressesOfTheSearchPageNameTheirFault(t *testing.T) {
	admin := serverWithOrders(t)
	for parameters, want := range map[string]string{
		"from=yesterday":            "is not a time",
		"from=now&to=now-1h":        "ends before it starts",
		"tz=Mars/Olympus":           "time zone",
		"limit=many":                "whole number",
		"order=sideways":            "order must be",
		"cursor=nonsense":           "cursor",
		"q=%FF":                     "UTF-8",
		"q=(&part=domains":          "never closed",
		"fragment=true&filter=(":    "never closed",
		"line=1&at=never":           "is not a time",
		"line=a+OR+b&at=2020-03-01": "whole number",
	} {
		got := admin.call("GET", ordersSearch+"?"+parameters, "")
		assert.Equal(t, http.StatusBadRequest, got.status, parameters)
		assert.Contains(t, got.body, want, parameters)
	}
	assert.Equal(t, http.StatusNotFound, admin.call("GET", ordersSearch+"?line=1&at=2020-03-01T10:00:00Z", "").status)
	for _, parameters := range []string{"from=0&to=now%2B900y", "from=5&to=5", "from=2020-03-01T10:00:00Z&to=2020-03-01T10:00:00.000000001Z", "domain="} {
		assert.Equal(t, http.StatusOK, admin.call("GET", ordersSearch+"?fragment=true&"+parameters, "", "Cookie", "tz=Mars/Olympus").status, parameters)
	}
}

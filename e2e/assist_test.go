package e2e_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func (p searchPage) press(keys string) {
	p.t.Helper()
	p.typeKeys(keys)
	p.settle()
}

func (p searchPage) waitForSuggestion(kind, label string) {
	p.t.Helper()
	p.waitForText("#suggestion-list > :first-child", kind+"\n"+label)
}

func (p searchPage) waitForQuery(query string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`document.querySelector("#search-query").value === %s`, jsString(query)))
}

func TestHelpWithAQuery(t *testing.T) {
	admin := serverWithOrders(t)
	admin.must("POST", "/tables/orders/ingest", `{"time":"2020-03-01T10:05:01Z","level":"fatal","msg":"java.lang.NullPointerException: null","job":"timeout"}
{"time":"2020-03-01T10:05:02Z","msg":"lost (code 7, levle:error"}`)
	shared := openSearch(t, admin, ordersRange)
	run := func(name string, test func(t *testing.T, page searchPage)) {
		t.Run(name, func(t *testing.T) {
			page := searchPage{&browser{t: t, ctx: shared.ctx}}
			page.open(admin.url + ordersRange)
			test(t, page)
		})
	}

	run("completing by keyboard and by mouse", func(t *testing.T, page searchPage) {
		page.fill("#search-query", "HO")
		page.waitForSuggestion("field", "host")
		page.press(kb.Tab)
		page.waitForSuggestion("value", "web-0")
		page.press(kb.ArrowDown + kb.ArrowDown)
		assert.Equal(t, 1, page.count(`[role=combobox][aria-expanded=true][aria-activedescendant="suggestion-1"]`))
		page.checkAccessibility()
		page.press(kb.Enter)
		page.waitForQuery("host:web-1 ")
		assert.Empty(t, page.parameter("q"), "Enter on a suggestion does not search")

		page.press("status:201")
		page.waitForSuggestion("value", "201")
		page.click("#suggestion-0")
		page.press("lev")
		page.waitForSuggestion("field", "level")
		page.press(kb.Escape)
		assert.Equal(t, 1, page.count("#search-query:focus[aria-expanded=false]"))
		page.press("el:info" + kb.Enter)
		page.settle()
		assert.Equal(t, "host:web-1 status:201 level:info", page.parameter("q"))
		assert.Equal(t, "30", page.total())
		assert.Equal(t, 1, page.count("#suggestions[hidden]"))
	})

	run("recent searches", func(t *testing.T, page searchPage) {
		for _, query := range []string{"saved", "timeout", "(broken"} {
			page.search(query)
		}
		page.open(admin.url + ordersRange)
		page.click("#search-query")
		page.waitForSuggestion("recent", "timeout")
		page.checkAccessibility()
		page.press(kb.ArrowDown + kb.Delete)
		page.waitForSuggestion("recent", "saved")
		page.press(kb.ArrowDown + kb.Enter)
		page.settle()
		assert.Equal(t, "270", page.total())
		assert.Contains(t, evaluate[[]string](page.browser, "Object.keys(localStorage)"), "logbay.recent."+admin.email)
	})

	run("a mistake is marked in the box until it is edited", func(t *testing.T, page searchPage) {
		page.search("timeout (a")
		assert.Equal(t, "timeout (", evaluate[string](page.browser, `document.querySelector("#query-mark:not([hidden])").textContent`))
		page.click("#syntax-help summary")
		page.checkAccessibility()
		page.fill("#search-query", "t")
		assert.Equal(t, 1, page.count("#query-mark[hidden]"))
	})

	run("hints lead to the lines", func(t *testing.T, page searchPage) {
		page.search("timeout")
		page.waitForText(".hints", "1 more line has “timeout” in the field “job”")
		page.checkAccessibility()
		page.choose(".hints .badge")
		assert.Equal(t, "1", page.total())

		page.search("levle:error")
		page.waitForText(".hints", "Did you mean “level”? 30 lines match")
		page.checkAccessibility()
		page.choose(".hints .button")
		assert.Equal(t, "level:error", page.value("#search-query"))
		assert.Equal(t, "30", page.total())

		page.open(admin.url + ordersSearch + "?q=timeout")
		page.choose("[data-hint=outside_range] .button")
		assert.Equal(t, "30", page.total())
	})

	run("pasted text is a phrase, unless it is wanted as typed", func(t *testing.T, page searchPage) {
		const pasted = "java.lang.NullPointerException: null"
		page.search(pasted)
		page.waitForText("#search-rerun", "as a phrase")
		assert.Equal(t, "1", page.total())
		page.choose("#as-typed")
		page.waitForText("[data-hint=unknown_field]", "1 line matches it as text")
		assert.Equal(t, pasted, page.value("#search-query"))

		for typed, ran := range map[string]string{
			"lost (code 7":                      `"lost (code 7"`,
			"level:fatal " + pasted:             `level:fatal "` + pasted + `"`,
			"io.EOFException: never logged":     `"io.EOFException: never logged"`,
			"no such line [was ever (logged by": `"no such line [was ever (logged by"`,
			"levle: error":                      "levle: error",
			"nosuch:value":                      "nosuch:value",
			"(saved OR timeout OR a OR b OR c":  "(saved OR timeout OR a OR b OR c",
			"order status:":                     "order status:",
		} {
			page.search(typed)
			assert.Equal(t, ran, page.parameter("q"))
		}
		assert.Empty(t, admin.must("GET", "/tables/orders/search?from=0&q="+url.QueryEscape(pasted), "")["rows"], "the API takes a query as it is")
	})
}

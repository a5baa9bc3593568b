package e2e_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func facetNamed(name string) string { return fmt.Sprintf(`.facet[data-field=%q]`, name) }

// settleFields waits for the side bar, and for the exact figures of what is open in it.
func (p searchPage) settleFields() {
	p.t.Helper()
	p.settle()
	p.waitFor(`document.querySelector("#part-fields") && !document.querySelector("#side-bar [aria-busy], .facet[open]:not([data-asked])")`)
}

func (p searchPage) texts(selector string) []string {
	return evaluate[[]string](p.browser, fmt.Sprintf(
		`[...document.querySelectorAll(%s)].filter(e => e.checkVisibility()).map(e => e.innerText.trim().replace(/\s+/g, " "))`, jsString(selector)))
}

func TestFieldsAndAggregates(t *testing.T) {
	admin := serverWithOrders(t)
	page := openSearch(t, admin, ordersRange)
	step := func(name, parameters string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			outer := page.t
			page.t = t
			defer func() { page.t = outer }()
			page.open(admin.url + ordersRange + parameters)
			test(t)
		})
	}
	status, domain := facetNamed("status"), facetNamed("domain")

	step("the side bar keeps its state while a value filters", "", func(t *testing.T) {
		page.settleFields()
		assert.Equal(t, []string{"level", "domain", "host", "message", "service", "status"}, page.texts(".facet > summary .truncate"))
		page.fill("#field-finder", "STAT"+kb.Enter)
		page.settleFields()
		assert.Equal(t, []string{"min 200", "median 202", "p99 204", "max 204"}, page.texts(".facet-numbers > div"))
		page.checkAccessibility()
		page.choose(status + " .drop")
		page.settleFields()
		assert.Equal(t, "240", page.total())
		assert.Equal(t, []string{"201 60", "202 60", "203 60", "204 60"}, page.texts(".facet-values > li"))
		assert.Equal(t, []string{"status"}, page.texts(".facet > summary .truncate"))
		page.choose(status + " .facet-actions button")
		assert.Equal(t, "status!=200 status:*", page.parameter("q"))
		page.fill("#field-finder", "nope")
		page.waitForText("#no-such-field", "No field")
	})

	step("two quick clicks make two changes of column", "", func(*testing.T) {
		page.settleFields()
		evaluate[any](page.browser, fmt.Sprintf(`for (const f of [%s, %s]) document.querySelector(f + " + a").click()`, jsString(status), jsString(domain)))
		page.waitFor(`new URL(location).searchParams.getAll("column").join() === "level,host,status,message"`)
	})

	step("a collapsed side bar asks for nothing", "", func(t *testing.T) {
		page.click("#side-bar > summary")
		page.open(admin.url + ordersRange)
		page.search("timeout")
		assert.False(t, evaluate[bool](page.browser, `performance.getEntriesByType("resource").some(r => r.name.includes("part=field"))`))
		page.click("#side-bar > summary")
		page.settleFields()
		page.click(facetNamed("level") + " summary")
		page.waitForText(".facet-figures", "30 lines")
	})

	step("the form builds a table whose rows lead to their lines", "&view=aggregate", func(t *testing.T) {
		page.fill("#by-0", "host"+kb.Enter)
		page.waitForText(".groups", "web-1")
		evaluate[any](page.browser, `{ const s = document.querySelector("#metric-1"); s.value = "max"; s.dispatchEvent(new Event("change", {bubbles: true})) }`)
		page.fill("#metric-1-field", "status"+kb.Enter)
		page.waitForText(".groups", "max(status)")
		assert.Equal(t, []string{"count", "max(status)"}, page.location().Query()["metric"])
		assert.Equal(t, []string{"web-0 150 204", "web-1 150 204"}, page.texts(".groups tbody tr"))
		assert.Equal(t, "host,count,max(status)\nweb-0,150,204\nweb-1,150,204\n",
			evaluate[string](page.browser, `fetch(document.querySelector("#aggregate-csv").href).then(r => r.text())`))
		page.checkAccessibility()
		page.choose(".groups tbody a")
		assert.Equal(t, []string{"150", ""}, []string{page.total(), page.parameter("view")})
	})

	step("a wrong metric is explained under the form", "&view=aggregate&metric=p200(status)", func(*testing.T) {
		page.waitForText("#part-aggregate .notice", "is not a metric")
	})

	step("a field is charted, and a point leads to its lines", "&interval=5m", func(t *testing.T) {
		page.settleFields()
		page.click(domain + " summary")
		page.settleFields()
		page.choose(domain + " .chart-this")
		page.waitForText(".chart-legend", "ship")
		page.checkAccessibility()
		page.do(chromedp.Focus(chromedp.CSS(".chart-slot")), chromedp.KeyEvent(kb.ArrowRight+kb.ArrowDown+kb.ArrowDown))
		assert.Equal(t, []string{"pay 10"}, page.texts(".chart-tooltip .chosen"))
		page.do(chromedp.MouseClickXY(page.point(".chart-plot", 0.25)))
		page.waitFor(`location.search.includes("domain")  && !location.search.includes("view=")`)
		assert.Equal(t, []string{"10", "2020-03-01T10:10:00Z 2020-03-01T10:15:00Z"}, []string{page.total(), page.span()})
	})

	page.disableScripts()
	step("both work without scripts", "&view=aggregate", func(t *testing.T) {
		page.fill("#by-0", "level")
		page.follow("#aggregate-form button")
		assert.Equal(t, []string{"info 270", "error 30"}, page.texts(".groups tbody tr"))
		page.click("#side-bar > summary")
		page.follow("#side-bar > form button")
		page.click(domain + " summary")
		page.follow(domain + " .keep")
		assert.Equal(t, "100", page.total())
	})
}

package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func TestRowsAreShownWhileTheyAreCounted(t *testing.T) {
	admin := serverWithOrders(t)
	page := openSearch(t, admin, ordersRange)
	// The count is held back, as a long search's would be.
	evaluate[bool](page.browser, `{
		const plainFetch = fetch, held = new Promise((release) => (window.release = release));
		window.fetch = async (url, options) => (String(url).includes("part=count") && await held, plainFetch(url, options));
		document.querySelector("#search-form").append(Object.assign(document.createElement("input"), { type: "hidden", name: "histogram", value: "false" }));
		true
	}`)
	page.search("saved")
	assert.Equal(t, "Counting…", page.text(".search-summary h2"))
	assert.Equal(t, "order 299 saved", page.text(".line .message"))
	assert.Zero(t, page.count(".bar"))
	page.click(".line .time a")
	const rowsTop = `document.querySelector(".line-list").getBoundingClientRect().top`
	before := evaluate[float64](page.browser, rowsTop)

	evaluate[bool](page.browser, `release(), true`)
	page.waitForText("#search-total", "270")
	assert.Equal(t, before, evaluate[float64](page.browser, rowsTop), "the rows stay in their place")
	assert.Equal(t, 1, page.count(".line.open"))
	page.do(chromedp.MouseClickXY(page.point(".bar", 0.5)))
	page.settle()
	assert.Equal(t, "2020-03-01T10:00:00Z 2020-03-01T10:00:30Z", page.span())

	page.disableScripts()
	page.open(admin.url + ordersRange + "&histogram=false")
	page.follow("#counting a")
	assert.Equal(t, "300", page.total())
}

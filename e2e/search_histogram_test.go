package e2e_test

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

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

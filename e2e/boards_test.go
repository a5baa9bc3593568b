package e2e_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

// boardSite has the table logs, with a line in each of the last 50 minutes. Every fifth is an error of web-2.
func boardSite(t *testing.T) *apptest.Bay {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	var lines []string
	for i := range 50 {
		level, host := "info", "web-1"
		if i%5 == 0 {
			level, host = "error", "web-2"
		}
		at := time.Now().Add(-time.Duration(i+1) * time.Minute).Format(time.RFC3339)
		lines = append(lines, fmt.Sprintf(`{"time":%q,"level":%q,"host":%q,"domain":"shop","took_ms":%d,"msg":"<b>paid</b>"}`, at, level, host, 100*i))
	}
	bay.Admin.Ingest(t, "logs", lines...)
	return bay
}

func (b *browser) waitForPanels() {
	b.t.Helper()
	b.waitFor(`document.querySelector(".panels.placed") && !document.querySelector(".panel[aria-busy]")`)
}

// drag takes hold of an element a share of the way across it, and moves so many pixels.
func (b *browser) drag(selector string, across, right, down float64) {
	b.t.Helper()
	x, y := searchPage{browser: b}.point(selector, across)
	held := func(p *input.DispatchMouseEventParams) { p.Button, p.Buttons, p.ClickCount = "left", 1, 1 }
	b.do(
		chromedp.MouseEvent("mousePressed", x, y, held), chromedp.MouseEvent("mouseMoved", x+right/2, y+down/2, held),
		chromedp.MouseEvent("mouseMoved", x+right, y+down, held), chromedp.MouseEvent("mouseReleased", x+right, y+down, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
}

func storedBoard(t *testing.T, bay *apptest.Bay) (board dashboards.Board) {
	bay.Admin.Call(t, http.MethodGet, "/dashboards/1", nil).Want(t, http.StatusOK).Decode(t, &board)
	return board
}

func TestABoardIsBuiltFromASearchAndEdited(t *testing.T) {
	bay, b := boardSite(t), newBrowser(t)
	b.signIn(bay.URL+"/tables/logs/search?q=paid&view=aggregate&by=host", apptest.AdminEmail, apptest.Password)
	b.follow("#add-to-board")
	b.checkAccessibility()
	b.fill("#name", "Shop")
	b.follow("#new-board button")
	b.waitForText("#panel-preview tr", "web-2")
	b.fill("#query", "level:(")
	b.waitFor(`document.querySelector("#panel-preview .panel-problem")`)
	b.fill("#query", "level:info")
	b.waitForText("#panel-preview tr", "100%")
	b.click("#add-metrics")
	b.fill(`[name="metrics[1].metric"]`, "max(took_ms)")
	b.waitForText("#panel-preview tr", "4.9 s")
	b.checkAccessibility()
	b.follow("#save-panel")
	b.waitForText("#panel-p1", "4.9 s")

	b.follow("#add-panel")
	b.click("[name=kind][value=percentiles]")
	b.waitForText("#panel-preview", "p99(took_ms)")
	b.follow("#save-panel")
	b.waitForPanels()

	places := func(want ...models.Place) {
		t.Helper()
		assert.EventuallyWithT(t, func(c *assert.CollectT) {
			panels := storedBoard(t, bay).Panels
			assert.Equal(c, want, []models.Place{panels[0].Grid, panels[1].Grid})
		}, browserPatience, 50*time.Millisecond)
	}
	b.drag("#panel-p1 .corner", 0.5, -115, -56)
	places(models.Place{W: 20, H: 9}, models.Place{X: 24, W: 24, H: 5})
	b.drag("#panel-p2 h2", 0.5, -900, 0)
	places(models.Place{Y: 5, W: 20, H: 9}, models.Place{W: 24, H: 5})
	b.do(chromedp.Focus(chromedp.CSS("#panel-p2 .grip")))
	b.typeKeys(kb.ArrowDown + kb.ArrowRight)
	places(models.Place{W: 20, H: 9}, models.Place{X: 2, Y: 9, W: 24, H: 5})

	// Another editor's change is neither undone by a drag, nor by the editor without a warning.
	retitle := func(title string) {
		board := storedBoard(t, bay)
		board.Panels[0].Title = title
		bay.Admin.Call(t, http.MethodPut, "/dashboards/1", board).Want(t, http.StatusOK)
	}
	retitle("Theirs")
	b.drag("#panel-p1 .corner", 0.5, 115, 0)
	b.waitForText("#board-notices", "has changed since you opened it")
	b.waitForText("#panel-p1 h2", "Theirs")
	b.click("#panel-p1 summary")
	b.follow("#panel-p1 .edit")
	retitle("Theirs again")
	b.fill("#title", "Mine")
	b.follow("#save-panel")
	b.waitForText("#panel-preview .notice", "Save again to replace their change")
	assert.Equal(t, "Theirs again", storedBoard(t, bay).Panels[0].Title)
	b.follow("#save-panel")
	saved := storedBoard(t, bay).Panels[0]
	assert.Equal(t, models.Panel{
		ID: "p1", Title: "Mine", Kind: models.TermsPanel, Grid: models.Place{W: 20, H: 9}, Query: "level:info",
		Metrics: []models.PanelMetric{{Metric: "count"}, {Metric: "max(took_ms)"}}, Splits: []models.Split{{Field: "host"}},
	}, saved)

	b.open(bay.URL + "/boards/1/panel?id=p2")
	b.confirm("#remove-panel")
	assert.Len(t, storedBoard(t, bay).Panels, 1)
	b.open(bay.URL + "/boards/1/settings")
	b.checkAccessibility()
	b.fill(`[name="variables[0].field"]`, "host")
	b.follow("#board-settings .primary")
	b.waitForText("#variable-0", "host")
}

func TestABoardIsDrilledInto(t *testing.T) {
	bay, b := boardSite(t), newBrowser(t)
	bay.Admin.CreateTable(t, "gone", nil)
	bay.Admin.Call(t, http.MethodPost, "/dashboards", `{"name":"Shop","team":"platform","table":"logs","variables":[{"field":"host"}],"panels":[
		{"kind":"histogram","interval":"1d","query":"level:error","splits":[{"field":"host"}]}, {"kind":"terms","splits":[{"field":"level","size":1}]},
		{"kind":"hits"}, {"kind":"hits","table":"gone"}, {"kind":"table","limit":3},
		{"kind":"markdown","markdown":"**Call** <script>alert(1)</script> [x](javascript:alert(1)) ![chart](/logout)"}]}`).Want(t, http.StatusCreated)
	bay.Admin.Call(t, http.MethodDelete, "/tables/gone", nil).Want(t, http.StatusNoContent)
	bay.Member(t, "viewer@example.com", apptest.Team, "viewer")
	b.signIn(bay.URL+"/boards/1", "viewer@example.com", apptest.Password)
	b.waitForPanels()
	assert.Equal(t, "50", b.text("#panel-p3 strong"))
	assert.Contains(t, b.text("#panel-p4"), `no table "gone"`)
	assert.Contains(t, b.text("#panel-p5"), "<b>paid</b>")
	assert.False(t, evaluate[bool](b, `Boolean(document.querySelector(".grip, #add-panel, .markdown :is(script, img, [href^=javascript])"))`))
	b.checkAccessibility()

	b.follow("#panel-p2 tbody tr:last-child a") // the group "other"
	b.waitForText("#search-total", "10")
	b.open(bay.URL + "/boards/1")
	b.waitForPanels()
	b.do(chromedp.MouseClickXY(searchPage{browser: b}.point("#panel-p1 .chart-plot", 0.5)))
	b.waitFor(`document.querySelector("#search-query")?.value.includes("level:error")`)

	b.open(bay.URL + "/boards/1")
	b.waitForPanels()
	b.click("#variable-0-button")
	b.click(`#variable-0 [value="web-2"]`)
	b.waitForText("#panel-p3 strong", "10")
	b.typeKeys(kb.Escape + "/took_ms<1000" + kb.Enter)
	b.waitFor(`document.querySelector("#panel-p3 strong").innerText === "2"`)
	assert.Equal(t, "q=took_ms%3C1000&var.host=web-2", b.location().RawQuery)
	b.click("#reset-view")
	b.waitForText("#panel-p3 strong", "50")

	// A panel that is told to wait asks again.
	evaluate[any](b, `{
		const send = fetch;
		window.fetch = async (address, options) => {
			if (!String(address).includes("panel=p3")) return send(address, options);
			window.fetch = send;
			return new Response("", {status: 429, headers: {"Retry-After": "1"}});
		};
	} null`)
	b.typeKeys("/level:error" + kb.Enter)
	b.waitForText("#panel-p3 strong", "10")
	b.click("#reset-view")
	b.waitForText("#panel-p3 strong", "50")

	width := evaluate[float64](b, `document.querySelector("#panel-p1 .chart-plot").getBoundingClientRect().width`)
	b.drag("#panel-p1 .chart-plot", 0.5, width/4, 0)
	b.waitFor(`["14", "15", "16"].includes(document.querySelector("#panel-p3 strong").innerText)`)
	require.Equal(t, "/boards/1", b.location().Path)
	evaluate[any](b, `history.back()`)
	b.waitForText("#panel-p3 strong", "50")

	// A rate under the floor is raised to it, and a hidden tab waits until it is seen again.
	b.open(bay.URL + "/boards/1?refresh=1s")
	b.waitForPanels()
	assert.Equal(t, "10", evaluate[string](b, `document.querySelector("#board").dataset.refresh`))
	bay.Admin.Ingest(t, "logs", `{"msg":"new"}`)
	see := func(hidden bool) {
		evaluate[any](b, fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %t, configurable: true});
			Date.now = ((now) => () => now() + 60000)(Date.now);
			document.dispatchEvent(new Event("visibilitychange"));
			new Promise((done) => setTimeout(done, 300))`, hidden))
	}
	see(true)
	assert.Equal(t, "50", b.text("#panel-p3 strong"))
	see(false)
	b.waitForText("#panel-p3 strong", "51")

	b.disableScripts()
	b.open(bay.URL + "/tables/logs/board")
	b.follow("#board-notices a")
	b.waitForText("#panel-errors strong", "10")
}

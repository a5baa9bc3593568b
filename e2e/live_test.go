package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestTailContextAndSavedSearches(t *testing.T) {
	b, bay := newBrowser(t), apptest.New(t)
	bay.Config.Listen = strings.TrimPrefix(bay.URL, "http://") // a restart keeps the address
	b.signIn(bay.URL+"/saved-searches", apptest.AdminEmail, apptest.Password)
	for name, test := range map[string]func(*browser, *apptest.Bay){
		"tail": testTail, "context": testContext, "trace": testTrace, "saved": testSavedSearches,
	} {
		t.Run(name, func(t *testing.T) {
			bay.Admin.CreateTable(t, name, nil)
			test(&browser{t: t, ctx: b.ctx}, bay)
		})
		if name == "tail" { // the server belongs to the whole test, and so must its restart
			bay.Restart(t)
			bay.Admin.Ingest(t, "tail", "after the restart")
			b.waitForMessages("before the restart", "after the restart")
			bay.Admin.Call(t, http.MethodDelete, "/tables/tail", nil).Want(t, http.StatusNoContent)
			b.waitForText("#tail-state", "Stopped")
			b.waitForText("#tail-problem", "table")
		}
	}
}

const shownMessages = `[...document.querySelectorAll(".line > .message")].map(cell => cell.textContent.trim())`

func (b *browser) waitForMessages(messages ...string) {
	b.t.Helper()
	b.waitFor(shownMessages + `.join("|") === ` + jsString(strings.Join(messages, "|")))
}

func numberedLines(format string, from, to int) (lines []string) {
	for i := from; i < to; i++ {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}

func testTail(b *browser, bay *apptest.Bay) {
	t := b.t
	send := func(lines ...string) { bay.Admin.Ingest(t, "tail", lines...) }
	send(`{"msg":"first <b>\n\nid: 1","host":"a"}`)
	b.open(bay.URL + "/tables/tail/search?view=tail&q=-noise")
	b.waitForText("#tail-state", "Live")
	send("noise", fmt.Sprintf(`{"msg":"late","host":"b","time":%d}`, time.Now().Add(-48*time.Hour).Unix()))
	const first = "first <b>\n\nid: 1"
	b.waitForMessages(first, "late")
	b.waitForText("#tail-rate", "/s")
	b.checkAccessibility()

	b.click("#tail-toggle")
	b.waitForText("#tail-state", "Paused")
	send("while paused")
	b.click("#tail-toggle")
	b.waitForMessages(first, "late", "while paused")

	// A hidden tab holds no connection.
	evaluate[any](b, `window.signals = []; { const real = fetch; window.fetch = (url, init) => (String(url).includes("/tail?") && signals.push(init.signal), real(url, init)) }; 0`)
	for _, hidden := range []bool{false, true, false} {
		evaluate[any](b, fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %t, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`, hidden))
		assert.Equal(t, hidden, evaluate[bool](b, `signals.every(signal => signal.aborted)`))
		if hidden {
			send("while hidden")
		}
	}
	b.waitForMessages(first, "late", "while paused", "while hidden")

	b.click(".line .time a")
	b.waitForText(".line-detail", "first <b>")
	b.waitForText("#tail-state", "Paused")
	send(numberedLines("flood %d", 0, 4500)...)
	b.click("#tail-toggle")
	b.waitForText("#tail-skipped", "1,500 skipped")
	b.waitFor(shownMessages + `.at(-1) === "flood 4499"`)
	assert.Equal(t, 100, evaluate[int](b, `document.querySelectorAll("#tail tbody tr").length`))

	// Scrolling up pauses, and brings back all that was received.
	b.waitFor(`(document.querySelector("#tail-lines").scrollTop = 0, document.querySelector(".tail-gap"))`)
	b.waitForText("#tail-state", "Paused")
	b.waitForMessages(append([]string{first, "late", "while paused", "while hidden"}, numberedLines("flood %d", 1500, 4500)...)...)
	assert.Contains(t, b.text(".tail-gap"), "1,500 lines skipped")
	send(`{"msg":"before the restart","host":"c"}`)
	evaluate[any](b, `document.querySelector("#tail-lines").scrollTop = 1e9`)
	b.waitFor(shownMessages + `.at(-1) === "before the restart"`)

	evaluate[any](b, `document.querySelector(".line:last-child .host .keep").click()`)
	b.waitForMessages("before the restart")
	b.fill("#search-query", "restart\r")
	b.waitFor(`document.querySelector(".line mark")?.textContent === "restart"`)
}

func testContext(b *browser, bay *apptest.Bay) {
	t := b.t
	// They have one timestamp, so only their arrival orders them.
	shape := fmt.Sprintf(`{"time":%d,"domain":"shop","host":"a","msg":"step %%d"}`, time.Now().Add(-time.Minute).Unix())
	bay.Admin.Ingest(t, "context", slices.Concat(numberedLines(shape, 0, 150), []string{
		strings.Replace(shape, `"step %d"`, `"boom","job":7`, 1),
		strings.Replace(shape, `"a","msg":"step %d"`, `"b","msg":"elsewhere","job":7`, 1),
	}, numberedLines(shape, 150, 200))...)
	around := func(from, to int) []string {
		return slices.Concat(numberedLines("step %d", from, 150), []string{"boom"}, numberedLines("step %d", 150, to))
	}
	b.open(bay.URL + "/tables/context/search?q=boom&from=now-3h")
	b.waitForMessages("boom")
	searched := b.location().String()
	evaluate[any](b, `document.querySelector(".to-context").click()`)
	b.waitForMessages(around(125, 175)...)
	const lineTop = `Math.round(document.querySelector(".context-mark + .line").getBoundingClientRect().top)`
	b.waitFor(`scrollY > 0 && ` + lineTop + ` < innerHeight * 0.7`)
	assert.Equal(t, "boom", b.text(".context-mark + .line mark"))
	b.checkAccessibility()

	more := func(side string, from, to int) {
		before := evaluate[int](b, lineTop)
		evaluate[any](b, `document.querySelector("#context-`+side+` .button").click()`)
		b.waitForMessages(around(from, to)...)
		assert.InDelta(t, before, evaluate[int](b, lineTop), 1)
	}
	more("before", 25, 175)
	more("before", 0, 175)
	more("after", 0, 200)
	b.waitForText("#context-before", "No earlier lines")
	bay.Admin.Ingest(t, "context", fmt.Sprintf(shape, 200))
	more("after", 0, 201)
	b.open(b.location().String())
	b.waitForMessages(around(0, 201)...)

	b.fill("#context-filter", "(")
	b.follow("#context-narrow")
	b.waitForText("#search-problem", "(")
	b.waitForMessages("boom")
	b.fill("#context-filter", "149 OR elsewhere")
	b.follow("#context-narrow")
	b.waitForMessages("step 149", "boom")
	b.follow(`.sharings > a[href*="by=domain"]`)
	b.waitForMessages("step 149", "boom", "elsewhere")
	b.click("#shared-field summary")
	b.follow(`#shared-field a[href*="by=job"]`)
	b.waitForMessages("boom", "elsewhere")
	evaluate[any](b, `document.querySelector(".line:last-child .host .drop").click()`)
	b.waitForMessages("boom")
	b.click(".line .time a")
	b.waitForText(".line-detail", "job")
	b.follow("#context-back")
	assert.Equal(t, searched, b.location().String())
}

func testTrace(b *browser, bay *apptest.Bay) {
	bay.Admin.CreateTable(b.t, "trace2", nil)
	bay.Admin.Ingest(b.t, "trace", `{"msg":"asked","trace_id":"a&b"}`, `{"msg":"other","trace_id":"c"}`)
	bay.Admin.Ingest(b.t, "trace2", `{"msg":"answered","requestId":"a&b"}`)
	b.open(bay.URL + "/trace?id=" + url.QueryEscape("a&b"))
	assert.Equal(b.t, "/search", b.location().Path)
	b.waitFor(shownMessages + `.map(text => text.split(/\s/)[0]).join() === "asked,answered"`)
}

func testSavedSearches(b *browser, bay *apptest.Bay) {
	t := b.t
	bay.Admin.Ingest(t, "saved", "disk full", "disk ok")
	openForm := func(link string) {
		b.click(link)
		b.do(chromedp.WaitVisible(chromedp.CSS("dialog #save-name")))
	}
	b.open(bay.URL + "/tables/saved/search?q=disk&from=now-3h&column=host&column=message&order=asc")
	b.click("#saved-menu summary")
	b.waitForText("#saved-menu", "Nothing is saved yet")
	openForm("#save-search")
	b.checkAccessibility()
	b.fill("#save-name", " \r")
	b.waitForText("dialog", "Give the search a name")
	b.fill("#save-name", "Disk <b>\r")
	b.waitForText(`.saved-item[aria-current="true"]`, "Disk <b>")
	b.checkAccessibility()

	b.fill("#search-query", "full\r")
	b.waitForMessages("disk full")
	b.click("#saved-menu summary")
	openForm("#update-search")
	evaluate[any](b, `document.querySelector("#save-team").value = `+jsString(apptest.Team))
	b.click("#save-submit")
	b.waitForText("#saved-menu", "Team "+apptest.Team)

	b.follow("#manage-searches")
	b.checkAccessibility()
	openForm(".saved-row [data-save]")
	b.fill("#save-name", "Full disks\r")
	b.waitForText(".saved-row h3", "Full disks")
	b.follow(".saved-row h3 a")
	require.Equal(t, "column=host&column=message&from=now-3h&order=asc&q=full&saved=1&to=now", b.location().RawQuery)

	b.open(bay.URL + "/saved-searches")
	b.click(".saved-row > .cluster > button")
	b.follow(".confirm .danger")
	b.waitForText("main", "Nothing is saved yet")
}

func TestContextAndSavedSearchesWithoutJavaScript(t *testing.T) {
	b, bay := newBrowser(t), apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	bay.Admin.Ingest(t, "logs", numberedLines("step %d", 0, 60)...)
	b.disableScripts()
	b.signIn(bay.URL+"/tables/logs/search?q=59&part=saved", apptest.AdminEmail, apptest.Password)
	b.follow("#save-search")
	b.fill("#save-name", "Last step")
	b.follow("#save-submit")
	assert.Equal(t, "q=59&saved=1", b.location().RawQuery)

	b.open(evaluate[string](b, `document.querySelector(".to-context").href`))
	b.follow("#context-before .button")
	b.waitForMessages(numberedLines("step %d", 0, 60)...)
	b.waitFor(`document.querySelector("#the-line").getBoundingClientRect().bottom <= innerHeight`)
}

package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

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

func testOwnSearchFields(t *testing.T, admin client, page searchPage) {
	admin.addLines("visits", map[string]any{"msg": "cart opened", "path": "/cart/7"})
	admin.must("PATCH", "/tables/visits", `{"search_fields":["path"]}`)
	page.open(admin.url + "/tables/visits/search?q=cart")
	page.click(".line .message")
	page.waitForText(".line-detail", "/cart/7")
	assert.Equal(t, []string{"/cart/7", "/cart/7"}, evaluate[[]string](page.browser,
		`[...document.querySelectorAll(".lines mark")].map((mark) => mark.parentElement.innerText.replace("path=", "").trim())`))
}

func testAPastedErrorIsFollowed(t *testing.T, admin client, page searchPage) {
	const pasted = "java.lang.NullPointerException: null"
	admin.addLines("pasted", append(slices.Repeat([]map[string]any{{"msg": pasted}}, 120), map[string]any{"msg": "fine"})...)
	page.open(admin.url + "/tables/pasted/search")
	page.search(pasted)
	page.waitFor(`(scrollTo(0, 1e6), document.querySelectorAll(".line mark").length === 120)`)
	assert.Equal(t, 120, strings.Count(page.download("#export-json"), "\n"))
}

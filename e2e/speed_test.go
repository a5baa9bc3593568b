package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRoundedAndSampledAnswersSaySo(t *testing.T) {
	const lines = 140_000
	admin, b := startServer(t), newBrowser(t)
	admin.addTable("shop", "orders")
	var body strings.Builder
	end := time.Now().Add(-2 * time.Minute).UnixMilli()
	for i := range int64(lines) {
		fmt.Fprintf(&body, `{"ts":%d,"msg":"paid","level":"info"}`+"\n", end-20*i)
	}
	admin.must("POST", "/tables/orders/ingest", body.String())

	b.signIn(admin.url+"/tables/orders", admin.email, userPassword)
	b.fill("#time_rounding_seconds", "20")
	b.click("[name=sampled_charts]")
	b.fill("#sample_above", "1,000")
	b.follow("#speed button")
	b.waitForText("#sample_above-note", "from 100,000 matches on")
	b.fill("#sample_above", "100,000")
	b.follow("#speed button")
	b.waitForText("#speed", "saved")
	assert.Contains(t, b.text(".facts"), "above 100,000 matches")
	b.checkAccessibility()

	b.open(admin.url + "/tables/orders/search?q=paid")
	b.waitForText(".histogram [data-sampled]", "Sampled")
	b.waitForText("[data-as-of]", "s old")
	assert.Contains(t, b.text(".search-summary h2"), "about")
	b.checkAccessibility()
	b.click("[data-sampled] a")
	b.waitFor(`!document.querySelector("[data-sampled]") && document.querySelector("#search-total")?.textContent === "140,000"`)
	b.click("[data-as-of] a")
	b.waitFor(`!document.querySelector(".exactness") && !!document.querySelector("#search-total")`)
}

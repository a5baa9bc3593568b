package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func lineAged(days int, message string) string {
	return fmt.Sprintf(`{"time":%d,"msg":%q}`+"\n", time.Now().AddDate(0, 0, -days).Unix(), message)
}

func TestAFileOlderThanTheRetention(t *testing.T) {
	admin, b := startServer(t), newBrowser(t)
	admin.addTable("shop", "orders")
	b.signIn(admin.url+"/tables/orders/search", admin.email, userPassword)

	b.drop(
		tempFile(t, "old.log", lineAged(90, "spring")+lineAged(1, "autumn")+lineAged(60, "summer")),
		tempFile(t, "new.csv", fmt.Sprintf("time,msg\n%d,winter\n", time.Now().Unix()-5)),
	)
	b.waitForText("#upload", "left out: 2 lines")
	assert.Equal(t, []string{"autumn", "winter"}, admin.column("orders", "message"))

	b.click("#upload [data-resend] button")
	b.waitForText("#search-total", "4")
	assert.Equal(t, []string{"spring", "summer", "autumn", "winter"}, admin.column("orders", "message"))
	assert.InDelta(t, 97, admin.must("GET", "/tables/orders", "")["retention_days"], 2)

	// A line that no retention would let in does not hold the search up.
	b.drop(tempFile(t, "mixed.json", `{"msg":"whole"}`+"\n"+`{"msg":"cut`+"\n"))
	b.waitForText("#upload-toast", "Line 2")
	b.waitForText(".line .message", "whole")
}

func TestFormsWorkWithoutScripts(t *testing.T) {
	admin, b := startServer(t), newBrowser(t)
	b.disableScripts()
	b.signIn(admin.url+"/new-table", admin.email, userPassword)
	b.fill("#name", "shop")
	b.follow("main form button")

	b.follow(`a[href^="/new-table"]`)
	b.fill("#name", "orders")
	b.fill("[name=column_name]", "customer")
	b.follow("[name=preview]")
	b.waitForText("#preview", "customer")
	assert.Equal(t, 2, evaluate[int](b, `document.querySelectorAll("[name=column_name]").length`))
	b.follow("[data-create]")

	file := []string{tempFile(t, "old.log", lineAged(90, "spring")+lineAged(1, "autumn"))}
	for range 2 { // the file, and then the rest of it
		b.do(chromedp.SetUploadFiles(chromedp.CSS("main [type=file]"), file))
		b.follow("main form[enctype] button")
	}
	b.waitForText("#search-total", "2")
	assert.Equal(t, []string{"spring", "autumn"}, admin.column("orders", "message"))
}

func TestUploadsThatGoWrong(t *testing.T) {
	admin := startServer(t)
	admin.addTable("shop", "orders")
	editor, viewer := admin.addMember("editor@example.com", "shop", "editor"), admin.addMember("viewer@example.com", "shop", "viewer")
	old := lineAged(90, "spring")
	for _, tc := range []struct {
		caller client
		body   string
		status int
		want   string
	}{
		{viewer, uploadForm("a.log", "a line"), 403, "editor role"},
		{editor, uploadForm("a.log", old), 200, "An owner of team shop can extend"},
		{editor, uploadForm("a.log", old, "retention_days", "100"), 403, "owner role"},
		{admin, uploadForm("a.log", old, "retention_days", "1"), 200, "It is 30 now"},
		{admin, uploadForm("a.log", old, "retention_days", "many"), 400, "whole number"},
		{admin, uploadForm("a.log", ""), 200, "has no lines"},
		{admin, uploadForm("a.log.gz", gzipped(t, strings.Repeat("a", 500))[:15]), 200, "cut off"},
		{admin, uploadForm("", ""), 400, "No file was chosen"},
		{admin, "no form", 400, "no form with files"},
	} {
		got := tc.caller.call("POST", "/tables/orders/upload", tc.body, "Content-Type", uploadType)
		assert.Equal(t, tc.status, got.status, tc.want)
		assert.Contains(t, got.body, tc.want)
	}
	assert.Empty(t, admin.column("orders", "message"))
	assert.EqualValues(t, 30, admin.must("GET", "/tables/orders", "")["retention_days"])
}

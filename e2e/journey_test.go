package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func tempFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestFromTheSetupLinkToASearch(t *testing.T) {
	bay, b := apptest.Empty(t), newBrowser(t)
	stranger, setupLink := client{t: t, url: bay.URL}, bay.SetupURL
	b.setZone("Asia/Tokyo")

	b.open(setupLink)
	b.fill("#email", "first@example.com")
	b.fill("#password", "short")
	b.follow("main button")
	b.waitForText("#password-note", "at least 8")
	b.fill("#password", userPassword)
	b.follow("main button")
	b.waitForText(".empty", "logs has no lines yet")
	admin := stranger.signedInAs("first@example.com")

	b.follow(`nav a[href="/tables"]`)
	b.follow(`a[href="/new-table"]`)
	b.fill("#name", "checkout")
	b.fill(`[name=column_name]`, "status")
	b.do(chromedp.SendKeys(chromedp.CSS(`[name=column_type]`), "int"))
	b.waitForText("#preview", "status")
	b.fill("#order_by", "nonsense")
	b.follow("[data-create]")
	b.waitForText("#order_by-note", "nonsense")
	b.fill("#order_by", "level, timestamp")
	b.follow("[data-create]")
	b.waitForText("h1", "checkout")
	table := admin.must("GET", "/tables/checkout", "")
	assert.Equal(t, "[map[name:status type:int]] [level timestamp]", fmt.Sprint(table["columns"], table["order_by"]))

	// Three days old, so that only a range set by the upload finds it. Its times name no zone.
	const hostile = `<img src=x onerror="window.harmed=true"><script>window.harmed=true</script>`
	day := time.Now().AddDate(0, 0, -3).Format(time.DateOnly)
	b.drop(tempFile(t, "<b>till.log.gz", gzipped(t, fmt.Sprintf(`{"time":"%[1]s 10:00:00","msg":"opened","status":200}
{"time":"%[1]s 10:05:00","level":"error","msg":"\u001b[31mrefused\u001b[0m %[2]s \u001b]0;title\u0007"}
{"time":"%[1]s 10:10:00","msg":"closed"}
`, day, strings.ReplaceAll(hostile, `"`, `\"`)))))
	b.waitForText("#search-total", "3")
	b.waitForText("#upload-toast", "<b>till.log.gz: 3 lines stored")
	assert.Equal(t, day+"T01:00:00Z", b.location().Query().Get("from"))
	assert.Equal(t, "<b>till.log", admin.column("checkout", "domain")[0])

	b.fill("#search-query", "refused"+kb.Enter)
	b.waitForText("#search-total", "1")
	b.waitForText(".line .message", hostile)
	assert.NotContains(t, b.text("#search-results"), "\x1b")
	assert.False(t, evaluate[bool](b, `"harmed" in window || document.querySelector("main img, main script") !== null`))

	b.open(setupLink)
	assert.Equal(t, "/tables/checkout/search", b.location().Path, "a spent link leads to the table that was used last")
}

func TestAnEmptyPortalOffersSamples(t *testing.T) {
	admin, b := startServer(t), newBrowser(t)
	b.signIn(admin.url, admin.email, userPassword)
	b.waitForText(".empty", "No tables yet")
	b.follow("[data-samples] button")
	b.fill("#search-query", "level:fatal"+kb.Enter)
	b.waitForText(".line .message", "health check failed")
}

func TestRunningATableAndItsTeam(t *testing.T) {
	admin, b := startServer(t), newBrowser(t)
	admin.addTable("shop", "orders")
	b.signIn(admin.url+"/tables/orders", admin.email, userPassword)

	b.fill("#token-name", "shipper")
	b.follow("#send form button")
	secret, curl := b.text("#new-token pre"), b.text("#send .card-body > .stack pre")
	out, err := exec.Command("sh", "-c", curl).Output()
	require.NoError(t, err, curl)
	assert.Contains(t, string(out), `"accepted":1`)
	b.do(chromedp.Reload())
	assert.NotContains(t, b.text("main"), secret)
	assert.Len(t, admin.must("GET", "/tables/orders/tokens", "")["tokens"], 1, "a reload makes no second token")
	b.click("#tokens .actions > button")
	b.follow("#tokens .confirm .danger")
	assert.Empty(t, admin.must("GET", "/tables/orders/tokens", "")["tokens"])

	b.click("#delete summary")
	b.fill("#confirm", "order")
	b.follow("#delete button")
	b.waitForText("#confirm-note", "nothing was dropped")
	b.fill("#confirm", "orders")
	b.follow("#delete button")
	b.waitForText("h1", "Dropped tables")

	b.do(chromedp.KeyEvent("gu"))
	b.waitForText("h1", "Users")
	b.fill("#email", "on+call@example.com")
	b.fill("#password", userPassword)
	b.follow("main form button")
	b.open(admin.url + "/teams/shop")
	b.fill("#emails", "on+call@example.com")
	b.follow("#invite button")
	member := admin.signedInAs("on+call@example.com")
	assert.Equal(t, "viewer", member.must("GET", "/teams/shop", "")["role"])
	b.click("tr:last-child .actions > button")
	b.follow("tr:last-child .confirm .danger")
	assert.Empty(t, member.must("GET", "/teams", "")["teams"])

	b.click("[data-theme-toggle]")
	b.click(".user-menu summary")
	b.follow(".user-menu button")
	b.waitForText("h1", "Sign in")
	assert.Equal(t, "dark", evaluate[string](b, "getComputedStyle(document.documentElement).colorScheme"))
}

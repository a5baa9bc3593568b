package e2e_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/alertingtest"
	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
)

// alertSite has the table logs, in which web-1 failed three hours ago, and the channel hook.
func alertSite(t *testing.T) (*apptest.Bay, *alertingtest.Receiver) {
	receiver := alertingtest.NewReceiver(t)
	bay := apptest.New(t, func(cfg *app.Config) { cfg.AllowedDestinations = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	bay.Admin.CreateTable(t, "logs", nil)
	bay.Admin.Call(t, http.MethodPost, "/teams/platform/channels", map[string]any{"name": "hook", "type": "webhook", "url": receiver.URL}).Want(t, http.StatusCreated)
	old := func(age time.Duration, domain string) string {
		return fmt.Sprintf(`{"time":%q,"domain":%q,"host":"web-1","msg":"timeout"}`, time.Now().Add(-age).Format(time.RFC3339), domain)
	}
	bay.Admin.Ingest(t, "logs", old(9*time.Hour, "shop"), old(5*time.Hour, "other"), old(5*time.Hour, "other"), old(3*time.Hour, "shop"), old(3*time.Hour, "shop"))
	return bay, receiver
}

// waitForRefreshed does not wait for the page's timer, but acts as if its tab came back.
func (b *browser) waitForRefreshed(selector, text string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`document.querySelector(%s)?.innerText.includes(%s) ||
		Date.now() - (window.refreshed ?? 0) > 500 && (window.refreshed = Date.now(), !document.dispatchEvent(new Event("visibilitychange")))`, jsString(selector), jsString(text)))
}

func TestASearchBecomesAnAlertThatOnCallSeesTo(t *testing.T) {
	bay, receiver := alertSite(t)
	b := newBrowser(t)
	b.signIn(bay.URL+"/alerts", apptest.AdminEmail, apptest.Password)
	b.waitForText(".empty", "No alert rules yet")
	b.checkAccessibility()

	b.open(bay.URL + "/tables/logs/search?q=timeout&domain=shop&view=aggregate&by=host")
	b.follow("#alert-on-this")
	b.waitForText("#backtest", "would have fired 2 times")
	b.waitForText("#backtest", "“timeout domain=shop” in logs over 5m is above 0, for any host")
	b.fill("#threshold", "1")
	b.waitForText("#backtest", "would have fired once")
	assert.Equal(t, 1, evaluate[int](b, `document.querySelectorAll("#backtest .chart-span").length`))
	b.fill("#metric", "uniq(nosuch)")
	b.waitForText("#backtest .notice", "nosuch")
	b.fill("#metric", "count")

	b.fill("#name", "Timeouts")
	b.click(`[name=channels][value=hook]`)
	b.click("#rule-timing summary")
	b.fill("#every", "soon")
	b.follow("#save-rule")
	b.waitForText("#every-note", "length of time")
	b.waitForText("#backtest", "length of time")
	b.checkAccessibility()
	b.fill("#every", "1s")
	b.follow("#save-rule")
	b.waitForText("#rule-facts", "hook")
	b.waitForText("#rule-chart", "fires > 1")
	rule := b.location().Path

	b.open(bay.URL + "/alerts")
	b.waitForText(".empty", "Nothing is firing")
	const named, nameless = `{"domain":"shop","host":"<b>web-2</b>","msg":"timeout"}`, `{"domain":"shop","msg":"timeout"}`
	bay.Admin.Ingest(t, "logs", named, named, nameless, nameless)
	b.waitForRefreshed("#firing", "host=<b>web-2</b>")
	b.waitForRefreshed("#firing-count", "2")
	b.checkAccessibility()
	b.follow(`.alert-rows [formaction*=acknowledge]`)
	b.waitForText("#firing", "acknowledged by "+apptest.AdminEmail)

	// The link in a message takes one tap, and covers only its own group, even one that has no host.
	require.Eventually(t, func() bool { return len(receiver.Messages()) > 0 }, time.Minute, 10*time.Millisecond)
	for _, alert := range receiver.Messages()[0].Alerts {
		if alert.Labels["host"] == "" {
			b.open(bay.URL + "/silences/new?alert=" + rule[len("/alerts/"):] + "&group=" + alert.Fingerprint)
		}
	}
	b.waitForText("#matches", "It matches 1 active alert")
	b.checkAccessibility()
	b.follow("#save-silence")
	b.waitForText("#silences", `alertname=Timeouts host=""`)
	b.checkAccessibility()

	b.open(bay.URL + rule)
	b.follow(`.alert-rows [formaction*=silence]`)
	assert.Equal(t, 2, evaluate[int](b, `document.querySelectorAll("#active a[href*='#silence-']").length`))
	b.waitForText("#firings", "still firing")
	b.waitForRefreshed("#deliveries", "delivered")
	b.waitFor(`document.querySelector("#rule-chart .chart-span")`)
	b.checkAccessibility()
	b.follow("#active .alert-rows a[href*=search]")
	assert.Equal(t, "2", b.text("#search-total"))

	b.open(bay.URL + "/alerts/rules?state=firing")
	b.checkAccessibility()
	b.follow(`[name=paused]`)
	b.waitForText("#rules", "No rule matches")
	b.follow(`.chips [href*=paused]`)
	b.confirm(".alert-actions > [popovertarget]")
	b.waitForText(".empty", "No alert rules yet")
}

func TestRulesAndSilencesNeedNoScripts(t *testing.T) {
	bay, _ := alertSite(t)
	b := newBrowser(t)
	b.setZone("Asia/Tokyo")
	b.signIn(bay.URL+"/silences/new", apptest.AdminEmail, apptest.Password)
	b.disableScripts()

	b.open(bay.URL + "/alerts/new?table=logs&kind=absence&query=timeout&by=host&window=10m&name=Quiet")
	assert.False(t, evaluate[bool](b, `document.querySelector("#threshold").checkVisibility()`), "an absence has no threshold")
	b.follow("#run-backtest")
	b.waitForText("#backtest", "would have fired 3 times")
	b.follow("#save-rule")
	b.waitForText("#condition", "There are no lines of “timeout” in logs for 10m, for any host.")
	b.follow("#rule-chart a")
	b.waitForText("#rule-chart", "host=web-1")

	b.open(bay.URL + "/silences/new?label=severity&op=%3D&value=error")
	b.click(`[name=length][value=weekly]`)
	b.follow("#save-silence")
	b.waitForText("#days-note", "Name the days")
	b.click(`[name=days][value=sat]`)
	b.follow("#save-silence")
	b.waitForText("#silences", "Each sat, 22:00 – 02:00 Asia/Tokyo")
	b.follow(`[formaction$=end]`)
	b.waitForText("#silences", "Ended")

	b.open(bay.URL + "/silences/new?label=host&op=%3D&value=db&length=between&starts_at=2090-03-01T09:00&ends_at=2090-03-01T10:30")
	b.follow("#save-silence")
	b.waitForText("#silences", "Mar 1, 2090, 09:00 – 10:30")
	assert.Contains(t, bay.Admin.Call(t, http.MethodGet, "/silences", nil).Body, "2090-03-01T00:00:00Z")
}

func TestTheEditorKeepsEveryKeyOfARule(t *testing.T) {
	bay, _ := alertSite(t)
	admin, b := client{t: t, url: bay.URL}.signedInAs(apptest.AdminEmail), newBrowser(t)
	b.signIn(bay.URL+"/alerts", apptest.AdminEmail, apptest.Password)
	var path string
	for name, keys := range map[string]string{
		"ratio": `"query":"a","total_query":"b","metric":"sum(n)","by":["host","a,b"],"window":"1h","every":"1d","op":"<=","threshold":0.05,"recovery_threshold":1e3,
			"for":"2m","no_data":"keep","forget_after":"2d","time":"event","delay":"30s","severity":"info","labels":{"a":"b=c","d":"e"},
			"description":"one\ntwo","runbook":"https://example.com/a","repeat":"4h","channels":["hook"],"paused":true`,
		"change":  `"compare_to":"7d","threshold":-50,"lateness":"1h","window":"30s"`,
		"absence": `"kind":"absence"`,
	} {
		before := admin.must("POST", "/alerts", `{"name":"`+name+`","table":"logs",`+keys+`}`)
		path = fmt.Sprint("/alerts/", before["id"])
		b.open(bay.URL + path + "/edit")
		b.follow("#save-rule")
		after := admin.must("GET", path, "")
		assert.EqualValues(t, 2, after["version"])
		for _, moving := range []string{"version", "updated_at", "warnings", "state", "firing", "next_evaluation", "evaluated_to"} {
			delete(before, moving)
			delete(after, moving)
		}
		assert.Equal(t, before, after)
	}
	b.open(bay.URL + path + "/edit")
	admin.must("PATCH", path, `{"name":"theirs"}`)
	b.follow("#save-rule")
	b.waitForText(".notice.error", "Someone has changed this rule")
}

func TestARuleFindsItsTeamAndOutlivesItsAuthor(t *testing.T) {
	admin := startServer(t)
	admin.addTable("shop", "orders")
	admin.addTable("support", "tickets")
	author := admin.addMember("author@example.com", "support", "editor")
	form := url.Values{"name": {"Refunds"}, "table": {"orders"}, "threshold": {"1"}}.Encode()

	admin.must("PUT", "/tables/orders/grants/author@example.com", `{}`)
	assert.Contains(t, author.call("POST", "/alerts/new", form).body, "shared with you alone")
	assert.NotContains(t, admin.call("GET", "/tables/orders", "").body, "is read by")
	admin.must("PUT", "/tables/orders/grants/support", `{}`)
	path := author.call("POST", "/alerts/new", form).header.Get("Location")
	assert.Equal(t, "support", admin.must("GET", path, "")["team"])
	for _, page := range []string{"/tables/orders", "/tables/orders/sharing"} {
		assert.Regexp(t, `1 alert rule</a>\. Teams that it is shared with have 1`, admin.call("GET", page, "").body)
	}

	assert.Empty(t, admin.must("GET", "/teams/support/leftover-rules", "")["alerts"])
	admin.must("DELETE", "/teams/support/members/author@example.com", "")
	assert.Contains(t, admin.call("GET", "/teams/support", "").body, "Refunds")
	admin.must("POST", path+"/adopt", "")
	assert.NotContains(t, admin.call("GET", "/teams/support", "").body, "Refunds")
}

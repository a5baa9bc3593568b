package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestUsagePages(t *testing.T) {
	bay := apptest.New(t)
	if time.Now().UTC().Hour() == 23 {
		bay.Advance(time.Hour) // a quota starts again at midnight
	}
	bay.Admin.CreateTable(t, "logs", nil)
	b := newBrowser(t)
	b.signIn(bay.URL+"/tables/logs/usage", apptest.AdminEmail, apptest.Password)
	b.waitForText("#by-day", "No lines came")
	b.checkAccessibility()

	old := time.Now().AddDate(0, 0, -3).Format(time.RFC3339)
	bay.Admin.Ingest(t, "logs", `{"domain":"<b>cart</b>","msg":"forty-four"}`, `{"domain":"shop","time":"`+old+`"}`)
	b.fill("#domain", "<b>cart</b>")
	b.fill("#quota", "50")
	b.follow("#domain-quota button")
	b.waitForText("#quota-note", "is not a size")
	b.fill("#quota", "50 B")
	b.follow("#domain-quota button")
	b.waitForText("#domains", "88% of 50 B")
	b.waitForText(".chart-legend", "<b>cart</b>")
	b.waitForText("#disk-by-column", "message")
	b.checkAccessibility()

	b.fill("#size_cap", "1 kB")
	b.follow("#size-cap button")
	b.waitForText("#cap-question", "drops 1 day")
	assert.Contains(t, bay.Admin.Call(t, http.MethodGet, "/tables/logs/limits", nil).Body, `"size_cap":0`)
	b.follow("#cap-question button")
	assert.Contains(t, bay.Admin.Call(t, http.MethodGet, "/tables/logs/limits", nil).Body, `"size_cap":1000`)

	b.open(bay.URL + "/teams/platform/usage")
	b.fill("#daily_bytes", "1 kB")
	b.follow("#team-quota button")
	b.waitForText("#team-quota", "% of 1 kB")
	b.checkAccessibility()

	b.open(bay.URL + "/tables/logs/search")
	b.follow("#quota-badge")
	b.follow("#domains button")
	assert.NotContains(t, b.text("body"), "88%")
}

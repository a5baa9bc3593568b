package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/loggen"
)

func TestAnAdministratorGovernsQueriesAndFollowsTheAdvisor(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries)
	bay.Admin.CreateTable(t, "logs", map[string]any{"order_by": []string{"message"}})
	bay.Load(t, "logs", loggen.Options{Lines: 30_000, Seed: 1, Span: time.Hour, End: time.Now()})
	bay.Admin.Search(t, "logs", "host=payment-01")
	require.NoError(t, bay.QueryLog.Flush(t.Context()))
	b := newBrowser(t)
	b.signIn(bay.URL+"/queries", apptest.AdminEmail, apptest.Password)
	b.waitForText("#running", "No query is running")

	b.follow(`.page-tabs a[href$="costliest"]`)
	b.waitForText("#costs", "host=?")
	b.checkAccessibility()
	b.follow(`#costs a[href*="blocked"]`)
	b.fill("#message", "Use the board.")
	b.follow("#block button")
	b.waitForText("#blocks", "Use the board.")
	b.checkAccessibility()
	assert.Contains(t, bay.Admin.Get(t, "logs", "search", "q", "host=a").Want(t, http.StatusUnprocessableEntity).Body, "Use the board.")
	b.follow(`#blocks a[href*="_queries"]`)
	b.waitForText("main", "search host=payment-01")

	b.open(bay.URL + "/queries/limits")
	b.fill("#name", "*")
	b.fill("#rows_scanned", "5,000,000")
	b.fill("#memory", "plenty")
	b.follow("#set-limits button")
	b.waitForText("#memory-note", "is not a size")
	b.fill("#memory", "1 GiB")
	b.follow("#set-limits button")
	b.waitForText("#limits", "5,000,000 rows scanned, 1 GiB of memory")
	b.checkAccessibility()
	b.follow("#limits button")
	assert.NotContains(t, b.text("#limits"), "Each user")

	b.open(bay.URL + "/tables/logs/advisor")
	b.waitForText(".proposal", "Order by host, timestamp")
	b.checkAccessibility()
	b.follow(".proposal button")
	assert.Equal(t, "host, timestamp", evaluate[string](b, `document.querySelector("#order_by").value`))
	b.follow("#review button.primary")
	b.waitForText("main", "New lines go to generation 2")
}

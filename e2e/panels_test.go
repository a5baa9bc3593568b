package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestPanelsOfSQLAndOfRanges(t *testing.T) {
	bay, b := boardSite(t), newBrowser(t)
	bay.Admin.Call(t, http.MethodPost, "/dashboards", `{"name":"Shop","team":"platform","table":"logs","panels":[
		{"kind":"sql","sql":"SELECT message, [min(host), '<i>'] FROM logs GROUP BY message"},
		{"kind":"sql","display":"lines","sql":"SELECT toStartOfMinute(timestamp) AS t, host, count() FROM logs GROUP BY t, host"},
		{"kind":"ranges","splits":[{"field":"took_ms","ranges":[{"to":1000},{"from":1000}]}]},
		{"kind":"ranges","splits":[{"field":"took_ms","ranges":[{"to":1000},{"to":4000}]}]}]}`).Want(t, http.StatusCreated)
	b.signIn(bay.URL+"/boards/1", apptest.AdminEmail, apptest.Password)
	b.waitForPanels()
	assert.Contains(t, b.text("#panel-p1"), "<b>paid</b>")
	assert.Contains(t, b.text("#panel-p1"), `["web-1","<i>"]`)
	assert.Contains(t, b.text("#panel-p2"), "web-2")
	assert.Contains(t, b.text("#panel-p3"), "20%")
	assert.Contains(t, b.text("#panel-p4"), "40")
	assert.NotContains(t, b.text("#panel-p4"), "%", "ranges that overlap are not the parts of a whole")
}

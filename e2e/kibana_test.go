package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestAnEditorImportsAKibanaExport(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "audit", nil)
	bay.Admin.CreateTable(t, "web", nil)

	file := tempFile(t, "export.ndjson", `{"type":"map","id":"m","attributes":{"title":"Visitors"}}
{"type":"search","id":"s","attributes":{"title":"<b>Errors</b>","kibanaSavedObjectMeta":{"searchSourceJSON":{"index":"nginx-*","query":"refused AND status:502"}}}}`)
	b := newBrowser(t)
	b.signIn(bay.URL+"/teams/"+apptest.Team+"/kibana", apptest.AdminEmail, apptest.Password)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#export [type=file]"), []string{file}))
	b.follow("#export button")
	b.waitForText("#summary", "1 of 2 panels can be converted")
	b.waitForText(".kibana-board", "<b>Errors</b>")
	b.checkAccessibility()
	b.waitFor(`document.querySelector("#mapped-0").value = "web", true`)
	b.follow("#mapping .primary")
	b.waitForText("main", "No line of table web")
	b.waitForText(".kibana-board", "Open the board")
}

func TestAnEditorFillsALookupTable(t *testing.T) {
	bay := apptest.New(t)
	b := newBrowser(t)
	b.signIn(bay.URL+"/teams/"+apptest.Team+"/lookups", apptest.AdminEmail, apptest.Password)
	b.fill("#name", "hosts")
	b.fill("#key", "host")
	b.follow("#new-lookup button")
	b.waitForText("#rows", "No rows yet")
	b.fill("#add-rows textarea", "host,owner\nweb-1,<b>shop</b>\nweb-2,search")
	b.follow("#add-rows button")
	b.waitForText("#rows", "<b>shop</b>")
	b.checkAccessibility()
	b.follow(`#rows [value="web-1"]`)
	b.waitForText("#rows h2", "1 row")
	b.fill("#field", "peer")
	b.follow("#lookup-settings button")
	b.waitForText("main", "whose peer is a key")
}

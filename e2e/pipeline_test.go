package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestPipelineEditor(t *testing.T) {
	bay := apptest.New(t)
	b := newBrowser(t)
	b.signIn(bay.URL+"/table-proposal", apptest.AdminEmail, apptest.Password)
	b.fill("#sample", "ts=2027-01-04T10:00:00Z level=warn ms=12 to=<b>a@example.com")
	b.follow(`form[enctype] button`)
	b.waitForText("#proposal", "logfmt")
	b.checkAccessibility()
	b.follow("#proposal button")
	b.fill("#name", "logs")
	b.follow("[data-create]")
	assert.Contains(t, bay.Admin.Call(t, http.MethodGet, "/tables/logs", nil).Body, `{"name":"ms","type":"int"}`)

	b.open(bay.URL + "/tables/logs/pipeline")
	b.waitForText("#traces", "no lines yet")
	b.fill("#sample", "took=12ms")
	b.waitForText("#outcomes-1", "1 applied")
	b.follow(`button[value="add"]`)
	b.fill(`[name="1.pattern"]`, "%{INTT:ms}")
	b.waitForText("#problem-2", `no pattern "INTT"`)
	b.fill(`[name="1.pattern"]`, "%{INT:number:int}ms")
	b.waitForText("#traces", "number")
	b.waitForText("#unsaved", "Not saved")
	b.checkAccessibility()
	b.follow(`button[value="up 1"]`)
	b.follow(`button[value="save"]`)
	b.waitForText("main", "The pipeline is saved")
	assert.JSONEq(t, `{"steps":[{"type":"grok","pattern":"%{INT:number:int}ms"},{"type":"logfmt","field":"message"}]}`,
		bay.Admin.Call(t, http.MethodGet, "/tables/logs/pipeline", nil).Body)
}

package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/app/kafkatest"
)

func TestKafkaAndFlowPages(t *testing.T) {
	cluster, bay := kafkatest.Start(t), apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	b := newBrowser(t)
	b.signIn(bay.URL+"/tables/logs/flow", apptest.AdminEmail, apptest.Password)
	b.waitForText(".empty", "No lines have come")
	b.follow(`.page-tabs a[href$="/kafka"]`)
	b.follow("#topics a")
	b.fill("#name", "main")
	b.fill("#addresses", strings.Join(cluster.ListenAddrs(), ", "))
	b.fill("#teams", "nobody: app.*")
	b.follow("#broker .primary")
	b.waitForText("#teams-note", "no team")
	b.fill("#teams", "platform: app.*")
	b.follow("#broker .primary")
	b.waitForText(".notice", "2 nodes and 1 topic")
	b.checkAccessibility()

	cluster.ProduceNumbered(30)
	b.open(bay.URL + "/tables/logs/kafka")
	b.fill("#topic", kafkatest.Topic)
	b.follow("#attach button")
	cluster.AwaitCommitted(bay.Admin, 30)
	b.follow(`#topics [name="paused"]`)
	cluster.ProduceNumbered(7)
	cluster.AwaitLag(bay.Admin, "", new(int64(7)))
	b.open(bay.URL + "/tables/logs/kafka")
	b.waitForText(".lag", "7 messages")
	b.checkAccessibility()

	bay.Admin.Call(t, http.MethodPost, "/tables/logs/ingest", `{"domain":"d0"}`+"\n<b>broken</b>\n"+`{"time":"2020-01-01"}`, "Content-Type", "application/json")
	bay.Admin.Call(t, http.MethodPost, "/tables/logs/ingest?tz=nowhere", "x")
	b.follow(`.page-tabs a[href$="/flow"]`)
	b.waitForText("#sources", "unreadable: 1 line")
	b.waitForText(".chart-legend", "main/app.logs (kafka)")
	b.checkAccessibility()
	b.follow(`#sources a[href^="/alerts/new"]`)
	query := evaluate[string](b, `document.querySelector('[name="query"]').value`)
	assert.Contains(t, query, "domain=d1")
	assert.Equal(t, "absence", evaluate[string](b, `new FormData(document.querySelector('[name="query"]').form).get("kind")`))
	b.open(bay.URL + "/tables/logs/flow")
	b.follow(`.page-head a[href$="/rejected"]`)
	b.waitForText("#rejected", "<b>broken</b>")
	b.checkAccessibility()
	b.follow("#replay-all")
	b.waitForText(".notice", "Stored 1 line")
	assert.Equal(t, 1, bay.Admin.Search(t, "logs", "broken").Total)
	b.follow("#rejected li .danger")
	b.waitForText("#rejected", "No rejected lines")
}

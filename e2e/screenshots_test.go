package e2e_test

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

var screenshots = flag.String("screenshots", "", "the folder to write the README's pictures to") //nolint:gochecknoglobals // a test flag

const shopBoard = `{"name":"Checkout","team":"platform","table":"shop","description":"Is the shop taking orders?",
"variables":[{"field":"domain"},{"field":"host"}],"panels":[
{"kind":"hits","title":"Requests","query":"http.status:*","grid":{"x":0,"y":0,"w":10,"h":4}},
{"kind":"stats","title":"Failed requests","query":"http.status:*","metrics":[{"metric":"count","query":"http.status>=500","transform":"share"}],"grid":{"x":10,"y":0,"w":10,"h":4}},
{"kind":"uniq","title":"Customers","metrics":[{"metric":"uniq(user_id)"}],"grid":{"x":20,"y":0,"w":10,"h":4}},
{"kind":"percentiles","title":"Response time","query":"http.status:*","grid":{"x":30,"y":0,"w":18,"h":4},
 "metrics":[{"metric":"p50(duration_ms)","label":"median"},{"metric":"p95(duration_ms)","label":"p95"},{"metric":"p99(duration_ms)","label":"p99"}]},
{"kind":"histogram","title":"Lines by level","splits":[{"field":"level"}],"grid":{"x":0,"y":4,"w":30,"h":8}},
{"kind":"histogram","display":"lines","title":"Response time","query":"http.status:*","interval":"2m","grid":{"x":30,"y":4,"w":18,"h":8},
 "metrics":[{"metric":"avg(duration_ms)","label":"mean"},{"metric":"p95(duration_ms)","label":"p95"}]},
{"kind":"histogram","display":"areas","title":"Lines by service","interval":"2m","splits":[{"field":"domain","size":4}],"grid":{"x":0,"y":12,"w":20,"h":8}},
{"kind":"terms","title":"Busiest paths","splits":[{"field":"http.path","size":6}],"grid":{"x":20,"y":12,"w":14,"h":8}},
{"kind":"ranges","display":"pie","title":"Answers","grid":{"x":34,"y":12,"w":14,"h":8},
 "splits":[{"field":"http.status","ranges":[{"label":"Fine","to":400},{"label":"Refused","from":400,"to":500},{"label":"Failed","from":500}]}]},
{"kind":"table","title":"Newest errors","query":"level>=error","columns":["level","host","message"],"grid":{"x":0,"y":20,"w":30,"h":7}},
{"kind":"terms","display":"table","title":"Errors by service and host","query":"level>=error","splits":[{"field":"domain"},{"field":"host","size":2}],"grid":{"x":30,"y":20,"w":18,"h":7}}]}`

// TestTheREADMEsPictures takes them of the sample logs. It keeps them only for make screenshots.
func TestTheREADMEsPictures(t *testing.T) {
	bay, b := apptest.New(t), newBrowser(t)
	bay.Admin.CreateTable(t, "shop", nil)
	bay.Admin.Call(t, http.MethodPost, "/tables/shop/samples", nil).Want(t, http.StatusOK)
	bay.Admin.Call(t, http.MethodPost, "/dashboards", shopBoard).Want(t, http.StatusCreated)
	b.signIn(bay.URL+"/boards", apptest.AdminEmail, apptest.Password)
	for _, picture := range []struct {
		name, path, theme string
		width, height     int64
	}{
		{"board", "/boards/1", "light", 1400, 900}, {"board-dark", "/boards/1", "dark", 1400, 900}, {"board-phone", "/boards/1", "light", 390, 900},
		{"search", "/tables/shop/search?q=level>%3Dwarn", "light", 1400, 900},
	} {
		b.do(chromedp.EmulateViewport(picture.width, picture.height))
		b.open(bay.URL + picture.path)
		evaluate[any](b, `document.documentElement.dataset.theme = `+jsString(picture.theme))
		b.waitFor(`![...document.querySelectorAll("[aria-busy=true]")].some((e) => e.checkVisibility() && e.getBoundingClientRect().top < innerHeight)`)
		assert.Empty(t, evaluate[[]string](b, `[...document.querySelectorAll(".panel-problem, .panel-nothing, .panel-warning")].map((e) => e.innerText)`), picture.name)
		assert.False(t, evaluate[bool](b, `document.documentElement.scrollWidth > innerWidth`), "%s scrolls sideways", picture.name)
		if *screenshots != "" {
			png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(*screenshots, picture.name+".png"), png, 0o644))
		}
	}
}

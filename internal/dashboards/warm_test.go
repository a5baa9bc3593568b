package dashboards_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
)

func TestABoardWarmedByOneViewerShowsAnotherOnlyTheirOwnLines(t *testing.T) {
	h := pastHour()
	bay := apptest.New(t, func(cfg *app.Config) { cfg.WarmBudget = time.Minute })
	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": "far"}).Want(t, http.StatusCreated)
	bay.Admin.Call(t, http.MethodPost, "/tables", object{"name": "logs", "team": "far"}).Want(t, http.StatusCreated)
	bay.Admin.Ingest(t, "logs", shopLines(h)...)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/grants/"+apptest.Team, object{"filter": "host=a", "hidden_fields": []string{"ms"}}).Want(t, http.StatusCreated)
	_, path := create(t, bay.Admin, object{"name": "Shop", "from": h.at(0), "to": h.at(60), "panels": []object{
		{"kind": "terms", "splits": []object{{"field": "host"}}}, {"kind": "table"}, {"kind": "stats", "metrics": []object{{"metric": "max(ms)"}}},
	}})
	assert.Equal(t, "[400]", asJSON(panelsOf(t, bay.Admin.Call(t, http.MethodGet, path+"/data", nil))[2].Values))
	require.NoError(t, bay.RunJobs(t.Context()))

	seen := panelsOf(t, bay.Member(t, "viewer@example.com", apptest.Team, "viewer").Call(t, http.MethodGet, path+"/data", nil))
	assert.Equal(t, []string{`a/{"values":[2]}`}, describe(seen[0], ""))
	require.Len(t, seen[1].Lines, 2)
	assert.NotContains(t, asJSON(seen[1].Lines), `"ms"`)
	assert.NotRegexp(t, `\d`, asJSON(seen[2].Values))
}

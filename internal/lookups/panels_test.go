package lookups_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/models"
)

func TestAPanelIsSplitByALookupTableAsItIsNow(t *testing.T) {
	bay := withHosts(t)
	panel := models.Panel{Kind: models.TermsPanel, Splits: []models.Split{{Field: "lookup.hosts.owner"}}}
	board := bay.Admin.Call(t, http.MethodPost, "/dashboards", map[string]any{"name": "b", "team": apptest.Team, "table": "logs", "panels": []models.Panel{panel}})
	path := "/dashboards/" + gjson.Get(board.Want(t, http.StatusCreated).Body, "id").Raw + "/data?panel=p1&from=0&to=4000000000"
	groups := func() string {
		return gjson.Get(bay.Admin.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Body, "groups.#.[label,values.0]").Raw
	}
	assert.JSONEq(t, `[["ops",2],["it's",1]]`, groups())
	write(t, bay.Admin, "hosts", "host,owner\nb,ops")
	assert.JSONEq(t, `[["ops",3]]`, groups())
}

func TestATableOfLinesIsLabelledByALookupTableAsItIsNow(t *testing.T) {
	bay := withHosts(t)
	panel := models.Panel{Kind: models.TablePanel, Sort: "host", Ascending: true, Columns: []string{"host", "lookup.hosts.owner"}}
	board := bay.Admin.Call(t, http.MethodPost, "/dashboards", map[string]any{"name": "b", "team": apptest.Team, "table": "logs", "panels": []models.Panel{panel}})
	path := "/dashboards/" + gjson.Get(board.Want(t, http.StatusCreated).Body, "id").Raw + "/data?panel=p1&from=0&to=4000000000"
	owners := func() (all []string) {
		for _, line := range gjson.Get(bay.Admin.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Body, "lines").Array() {
			all = append(all, line.Map()["lookup.hosts.owner"].Str)
		}
		return all
	}
	assert.Equal(t, []string{"ops", "ops", "it's", ""}, owners())
	write(t, bay.Admin, "hosts", "host,owner\nc,new")
	assert.Equal(t, []string{"ops", "ops", "it's", "new"}, owners())
}

package dashboards_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

func TestTwoEditorsDoNotOverwriteEachOther(t *testing.T) {
	bay := bayWith(t)
	editor := bay.Member(t, "editor@example.com", apptest.Team, "editor")
	board, path := create(t, bay.Admin, object{"name": "Shop"})

	editor.Call(t, http.MethodPost, path+"/panels", object{"kind": "hits"}).Want(t, http.StatusCreated)
	board.Name = "Renamed"
	assert.Contains(t, bay.Admin.Call(t, http.MethodPut, path, board).Want(t, http.StatusConflict).Body, "editor@example.com")
	bay.Admin.Call(t, http.MethodPut, path, object{"name": "No version"}).Want(t, http.StatusBadRequest)

	bay.Admin.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Decode(t, &board)
	board.Name = "Renamed"
	bay.Admin.Call(t, http.MethodPut, path, board).Want(t, http.StatusOK).Decode(t, &board)
	assert.Equal(t, []any{"Renamed", 3, 1}, []any{board.Name, board.Version, len(board.Panels)})
	editor.Call(t, http.MethodPost, "/dashboards", object{"name": "renamed", "team": apptest.Team}).Want(t, http.StatusConflict)

	editor.Call(t, http.MethodDelete, path, nil).Want(t, http.StatusNoContent)
	bay.Admin.Call(t, http.MethodPut, path, board).Want(t, http.StatusNotFound)
}

func TestAMistakeIsNamedByItsPath(t *testing.T) {
	admin := bayWith(t).Admin
	for body, field := range map[string]string{
		`"refresh":"1s"`: "refresh", `"compare":"never"`: "compare", `"query":"("`: "query", `"from":"now+1h"`: "from",
		`"variables":[{"field":"a"},{"field":"a"}]`:                                 "variables[1].field",
		`"panels":[{"kind":"map"}]`:                                                 "panels[0].kind",
		`"panels":[{"kind":"hits","id":"a/b"}]`:                                     "panels[0].id",
		`"panels":[{"kind":"hits","id":"a"},{"kind":"hits","id":"a"}]`:              "panels[1].id",
		`"panels":[{"kind":"hits","display":"lines"}]`:                              "panels[0].display",
		`"panels":[{"kind":"hits","grid":{"x":40,"w":9,"h":1}}]`:                    "panels[0].grid",
		`"panels":[{"kind":"table","splits":[{"field":"a"}]}]`:                      "panels[0].splits",
		`"panels":[{"kind":"terms"}]`:                                               "panels[0].splits",
		`"panels":[{"kind":"uniq","metrics":[{"metric":"count"}]}]`:                 "panels[0].metrics[0].metric",
		`"panels":[{"kind":"stats","splits":[{"queries":[{"query":"a:("}]}]}]`:      "panels[0].splits[0].queries[0].query",
		`"panels":[{"kind":"stats","splits":[{"field":"a","order_by":"size"}]}]`:    "panels[0].splits[0].order_by",
		`"panels":[` + strings.Repeat(`{"kind":"hits"},`, 100) + `{"kind":"hits"}]`: "panels",
	} {
		var problem struct{ Field string }
		admin.Call(t, http.MethodPost, "/dashboards", `{"name":"b","team":"`+apptest.Team+`","table":"logs",`+body+`}`).Want(t, http.StatusBadRequest).Decode(t, &problem)
		assert.Equal(t, field, problem.Field, body)
	}
}

func TestPanelsGetIDsAndPlacesOfTheirOwn(t *testing.T) {
	half := models.Place{W: 24, H: 10}
	spec := dashboards.Complete(dashboards.Spec{BoardDefinition: models.BoardDefinition{Panels: []models.Panel{
		{Kind: models.HitsPanel}, {ID: "p1", Grid: half}, {Grid: half},
	}}})
	var got []any
	for _, panel := range spec.Panels {
		got = append(got, panel.ID, panel.Grid)
	}
	assert.Equal(t, []any{"p2", models.Place{X: 24, W: 12, H: 5}, "p1", half, "p3", models.Place{Y: 10, W: 24, H: 10}}, got)
	assert.Equal(t, spec, dashboards.Complete(spec))
}

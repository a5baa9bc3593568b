package dashboards_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// group is a dashboards.Group, or a panel's data, as JSON has it.
type group struct {
	dashboards.Numbers
	Label, Query string
	Other        bool
	Groups       []group

	ID       string
	Edges    []time.Time
	Lines    []object
	Warnings []string
	Stats    search.Stats
	Error    *struct{ Detail string }
}

func panelsOf(t *testing.T, answer apptest.Answer) []group {
	t.Helper()
	var data struct{ Panels []group }
	answer.Want(t, http.StatusOK).Decode(t, &data)
	return data.Panels
}

// preview reads one panel of the table logs, which must succeed.
func preview(t *testing.T, c apptest.Client, parameters string, panel models.Panel) group {
	t.Helper()
	data := panelsOf(t, c.Call(t, http.MethodPost, "/dashboards/preview?"+parameters, object{"table": "logs", "panels": []models.Panel{panel}}))[0]
	require.Nil(t, data.Error, "%s", asJSON(panel))
	return data
}

func create(t *testing.T, c apptest.Client, board object) (made dashboards.Board, path string) {
	t.Helper()
	board["team"], board["table"] = apptest.Team, "logs"
	c.Call(t, http.MethodPost, "/dashboards", board).Want(t, http.StatusCreated).Decode(t, &made)
	return made, fmt.Sprint("/dashboards/", made.ID)
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// hour is a whole hour that ended over a day ago.
type hour struct{ start time.Time }

func pastHour() hour { return hour{time.Now().UTC().Add(-26 * time.Hour).Truncate(time.Hour)} }

func (h hour) at(minute float64) string {
	return h.start.Add(time.Duration(minute * float64(time.Minute))).Format(time.RFC3339Nano)
}

func (h hour) between(from, to float64) string { return "from=" + h.at(from) + "&to=" + h.at(to) }

func (h hour) line(minute float64, fields string) string {
	return fmt.Sprintf(`{"time":%q,%s}`, h.at(minute), fields)
}

func bayWith(t *testing.T, lines ...string) *apptest.Bay {
	bay := apptest.New(t)
	if bay.Admin.CreateTable(t, "logs", nil); len(lines) > 0 {
		bay.Admin.Ingest(t, "logs", lines...)
	}
	return bay
}

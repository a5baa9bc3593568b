package kibana_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/kibana"
	"github.com/logbay/logbay/models"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func kql(text string) string { return `{"language":"kuery","query":` + quoted(text) + `}` }

// dashboard is a saved object as an export has it, with its JSON inside strings.
func dashboard(id, source string, panels ...string) string {
	return fmt.Sprintf(`{"type":"dashboard","id":%q,"attributes":{"title":%[1]q,"panelsJSON":%s,"kibanaSavedObjectMeta":{"searchSourceJSON":%s}}}`+"\n",
		id, quoted("["+strings.Join(panels, ",")+"]"), quoted(source))
}

// classic takes each aggregation as its type, schema and parameters. Their ids count from 1.
func classic(kind, query string, aggs ...string) string {
	for i, agg := range aggs {
		parts := append(strings.SplitN(agg, " ", 3), "")
		aggs[i] = fmt.Sprintf(`{"id":"%d","type":%q,"schema":%q,"params":{%s}}`, i+1, parts[0], parts[1], parts[2])
	}
	return fmt.Sprintf(`{"type":"visualization","embeddableConfig":{"savedVis":{"type":%q,"data":{"aggs":[%s],"searchSource":{"index":"web-*","query":%s}}}}}`,
		kind, strings.Join(aggs, ","), query)
}

// lens takes each column as its operation and its other keys. Their ids are c1, c2 and so on, and the first drawn ones are shown.
func lens(drawn int, columns ...string) string {
	var ids []string
	for i, column := range columns {
		operation, rest, _ := strings.Cut(column, " ")
		ids, columns[i] = append(ids, fmt.Sprintf(`"c%d"`, i+1)), fmt.Sprintf(`"c%d":{"operationType":%q,%s}`, i+1, operation, rest)
	}
	return fmt.Sprintf(`{"type":"lens","embeddableConfig":{"attributes":{"visualizationType":"lnsXY","state":{"visualization":{"layers":[{"layerId":"l","accessors":[%s]}]},
		"datasourceStates":{"formBased":{"layers":{"l":{"indexPatternId":"web-*","columnOrder":[%s],"columns":{%s}}}}}}}}}`,
		strings.Join(ids[:drawn], ","), strings.Join(ids, ","), strings.Join(columns, ","))
}

func tsvb(params string) string {
	return `{"type":"visualization","embeddableConfig":{"savedVis":{"type":"metrics","params":{"index_pattern":"web-*",` + params + `}}}}`
}

func scripted(kind, key, script string) string {
	return fmt.Sprintf(`{"type":"visualization","embeddableConfig":{"savedVis":{"type":%q,"params":{%q:%s}}}}`, kind, key, quoted(script))
}

func piped(query string) string {
	return `{"type":"search","embeddableConfig":{"attributes":{"kibanaSavedObjectMeta":{"searchSourceJSON":{"query":{"esql":` + quoted(query) + `}}}}}}`
}

func send(t *testing.T, bay *apptest.Bay, parameters, file string) apptest.Answer {
	answer, err := bay.Admin.Try(t.Context(), http.MethodPost, "/teams/"+apptest.Team+"/dashboards/import?"+parameters, strings.NewReader(file))
	require.NoError(t, err)
	return answer
}

func imported(t *testing.T, bay *apptest.Bay, parameters, file string) (report kibana.Report, first dashboards.Board) {
	send(t, bay, parameters, file).Want(t, http.StatusCreated).Decode(t, &report)
	var stored models.Board
	require.NoError(t, bay.Records(t).Read(t.Context()).Take(&stored, report.Dashboards[0].ID).Error)
	return report, dashboards.Board{ID: stored.ID, Spec: dashboards.Spec{Name: stored.Name, BoardDefinition: stored.Definition}}
}

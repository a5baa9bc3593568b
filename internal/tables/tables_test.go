package tables_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type (
	object = map[string]any
	list   = []map[string]string
)

// A kill cannot show that a sync is missing, so the settings are read back.
func TestTablesSyncWhatTheyWrite(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	definition := apptest.Ask[string](t, bay.Engine(t), "SELECT engine_full FROM system.tables WHERE name = ?", bay.Physical(t, "logs"))
	for _, setting := range []string{"fsync_after_insert = 1", "fsync_part_directory = 1", "min_rows_to_fsync_after_merge = 1"} {
		assert.Contains(t, definition, setting)
	}
}

func TestEveryTypeTakesEveryIndexThatItIsOffered(t *testing.T) {
	admin := apptest.New(t).Admin
	const name = "odd `name` '); --\n"
	values := map[string]string{"string": `"a b"`, "label": `"a b"`, "int": "7", "float": "1.5", "bool": "true", "time": `"2027-01-04T10:00:00Z"`, "ip": `"10.0.0.1"`}
	for columnType, value := range values {
		var accepted list
		for _, index := range []string{"tokenbf", "ngrambf", "text", "bloom", "set", "minmax"} {
			request := object{"name": "x", "columns": list{{"name": name, "type": columnType}}, "indexes": list{{"column": name, "type": index}}}
			if admin.Call(t, http.MethodPost, "/table-preview", request).Status == http.StatusOK {
				accepted = append(accepted, map[string]string{"column": name, "type": index})
			}
		}
		require.GreaterOrEqual(t, len(accepted), 2, columnType)
		admin.CreateTable(t, columnType, object{"columns": list{{"name": name, "type": columnType}}, "indexes": accepted, "order_by": []string{name}})
		admin.Ingest(t, columnType, fmt.Sprintf(`{%q:%s}`, name, value), "without")
		for _, operator := range []string{"=", ":", "!="} {
			assert.Equal(t, 1, admin.Search(t, columnType, `"`+name+`"`+operator+value).Total, columnType+operator)
		}
	}
}

func TestABadDefinitionNamesItsKey(t *testing.T) {
	admin := apptest.New(t).Admin
	for _, tc := range []struct {
		key   string
		value any
		says  string
	}{
		{"name", "a b", "1 to 64 letters"},
		{"team", "", "Name the team"},
		{"retention_days", -1, "0 to keep"},
		{"domain_retention_days", object{"": 1}, "domain's name"},
		{"time_zone", "Mars/Base", "Mars/Base"},
		{"columns", list{{"name": "level", "type": "label"}}, "already has"},
		{"columns", list{{"name": "a", "type": "int"}, {"name": "a", "type": "int"}}, "twice"},
		{"columns", list{{"name": "a", "type": "Int64"}}, "Choose from string, label"},
		{"order_by", []string{"status"}, "declare it"},
		{"indexes", list{{"column": "timestamp", "type": "tokenbf"}}, "Choose from set, minmax"},
		{"core_keys", object{"status": []string{"x"}}, "status"},
	} {
		request := object{"name": "logs", "team": apptest.Team}
		request[tc.key] = tc.value
		var problem struct{ Field, Detail string }
		admin.Call(t, http.MethodPost, "/tables", request).Want(t, http.StatusBadRequest).Decode(t, &problem)
		assert.Equal(t, tc.key, problem.Field)
		assert.Contains(t, problem.Detail, tc.says)
	}
}

func TestALostTableIsReportedAndMadeAgain(t *testing.T) {
	bay := apptest.New(t)
	require.NoError(t, bay.RunJobs(t.Context()))
	bay.Admin.CreateTable(t, "logs", nil)
	_, err := bay.Engine(t).ExecContext(t.Context(), "DROP TABLE "+bay.Physical(t, "logs")+" SYNC")
	require.NoError(t, err)

	require.ErrorContains(t, bay.RunJobs(t.Context()), "missing from ClickHouse")
	bay.Admin.Ingest(t, "logs", "again")
	assert.Equal(t, 1, bay.Admin.Search(t, "logs", "again").Total)
}

func TestAnOutsiderLearnsNothingOfTheLayout(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "logs", object{
		"columns": list{{"name": "marked", "type": "string"}}, "order_by": []string{"marked"}, "indexes": list{{"column": "marked", "type": "set"}},
		"domain_retention_days": object{"marked": 5}, "search_fields": []string{"marked"}, "core_keys": object{"host": []string{"marked"}},
	})
	bay.Admin.Ingest(t, "logs", `{"marked_too":1}`)
	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": "other"}).Want(t, http.StatusCreated)
	outsider := bay.Member(t, "outsider@example.com", "other", "viewer")
	require.NoError(t, bay.Records(t).Change(t.Context(), func(tx *gorm.DB) error {
		return tx.Exec("INSERT INTO shares (table_id, team_id, filter, created_at) SELECT tables.id, teams.id, '', teams.created_at FROM tables, teams WHERE teams.name = 'other'").Error
	}))
	for _, path := range []string{"/api/v1/tables", "/api/v1/tables/logs", "/tables", "/tables/logs"} {
		answer := visit(t, outsider, path).Want(t, http.StatusOK)
		assert.Contains(t, answer.Body, "logs", path)
		assert.NotContains(t, answer.Body, "marked", path)
		assert.NotContains(t, answer.Body, "disk_bytes", path)
	}
}

func audited(t *testing.T, bay *apptest.Bay) (entries []string) {
	t.Helper()
	require.NoError(t, bay.Records(t).Read(t.Context()).Raw(
		"SELECT trim(action || ' ' || detail) FROM audit_entries WHERE action LIKE 'table.%' ORDER BY id").Scan(&entries).Error)
	return entries
}

// visit gets any address of the server, a page's too.
func visit(t *testing.T, as apptest.Client, path string) apptest.Answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, as.URL+path, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+as.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return apptest.Answer{Status: response.StatusCode, Body: string(body)}
}

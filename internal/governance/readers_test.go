package governance_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestARefusalForRowsTellsNothingOfHiddenLines(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "web", nil)
	admin.Ingest(t, "web", append(slices.Repeat([]string{`{"domain":"hr","message":"merger"}`}, 1500), `{"domain":"shop","message":"sold out"}`)...)
	admin.Call(t, http.MethodPost, "/teams", object{"name": "support"}).Want(t, http.StatusCreated)
	ann := bay.Member(t, "ann@example.com", "support", "viewer")
	admin.Call(t, http.MethodPut, "/tables/web/grants/support", object{"domains": []string{"shop"}}).Want(t, http.StatusCreated)
	admin.Call(t, http.MethodPut, "/query-limits/table/web", object{"rows_scanned": 10_000}).Want(t, http.StatusOK)
	count := func(client apptest.Client, word string) apptest.Answer {
		return client.Call(t, http.MethodPost, "/sql", object{"sql": "SELECT count() FROM web WHERE search('" + word + "')"})
	}
	assert.Contains(t, count(ann, "sold").Want(t, http.StatusOK).Body, `"rows":[[1]]`)
	assert.Contains(t, count(ann, "merger").Want(t, http.StatusOK).Body, `"rows":[[0]]`)

	admin.Call(t, http.MethodPut, "/query-limits/table/web", object{"rows_scanned": 1000}).Want(t, http.StatusOK)
	count(admin, "absent").Want(t, http.StatusOK)
	assert.Equal(t, count(ann, "merger").Want(t, http.StatusUnprocessableEntity).Body, count(ann, "absent").Body)
	assert.Equal(t, ann.Get(t, "web", "search", "q", "merger").Want(t, http.StatusUnprocessableEntity).Body, ann.Get(t, "web", "search", "q", "absent").Body)
}

func TestTheQueryLogsPagesOfferOnlyWhatWorks(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries)
	bay.Admin.CreateTable(t, "web", nil)
	bay.Admin.Ingest(t, "web", "hello")
	bay.Admin.Search(t, "web", "hello")
	require.NoError(t, bay.QueryLog.Flush(t.Context()))
	for table, offered := range map[string]bool{"web": true, "_queries": false} {
		assert.Equal(t, offered, strings.Contains(page(t, bay.Admin, "/tables/"+table+"/search"), "Alert on this"), table)
		assert.Equal(t, offered, strings.Contains(page(t, bay.Admin, "/tables/"+table), `href="/teams/`), table)
	}
}

func page(t *testing.T, client apptest.Client, path string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, client.URL+path, http.NoBody)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+client.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode, path)
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(text)
}

package tables_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/tables"
)

func listDropped(t *testing.T, as apptest.Client) []tables.Dropped {
	t.Helper()
	var answer struct {
		List []tables.Dropped `json:"dropped_tables"`
	}
	as.Call(t, http.MethodGet, "/dropped-tables", nil).Want(t, http.StatusOK).Decode(t, &answer)
	return answer.List
}

// drop returns the path of the dropped table.
func drop(t *testing.T, as apptest.Client, table string) string {
	t.Helper()
	as.Call(t, http.MethodDelete, "/tables/"+table, nil).Want(t, http.StatusNoContent)
	return fmt.Sprint("/dropped-tables/", listDropped(t, as)[0].ID)
}

func TestADroppedTableComesBackWhole(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", nil)
	sender := apptest.Client{URL: bay.URL}
	admin.Call(t, http.MethodPost, "/tables/logs/tokens", object{"name": "shipper"}).Want(t, http.StatusCreated).Decode(t, &sender)
	admin.Call(t, http.MethodPost, "/teams", object{"name": "other"}).Want(t, http.StatusCreated)
	outsider, editor := bay.Member(t, "outsider@example.com", "other", "owner"), bay.Member(t, "editor@example.com", apptest.Team, "editor")
	require.Less(t, admin.Call(t, http.MethodPut, "/tables/logs/grants/other", object{}).Status, 300)
	sender.Ingest(t, "logs", `{"first":1}`)

	path := drop(t, admin, "logs")
	dropped := listDropped(t, admin)[0]
	assert.Equal(t, []any{"logs", apptest.AdminEmail, uint64(1)}, []any{dropped.Name, dropped.DroppedBy, dropped.Size.Lines})
	for _, other := range []apptest.Client{outsider, editor} {
		assert.NotContains(t, other.Call(t, http.MethodGet, "/tables", nil).Body, "logs")
		assert.Empty(t, listDropped(t, other))
		other.Call(t, http.MethodPost, path+"/restore", nil).Want(t, http.StatusNotFound)
		other.Call(t, http.MethodDelete, path, nil).Want(t, http.StatusNotFound)
	}
	admin.Get(t, fmt.Sprint("logs%23", dropped.ID), "search").Want(t, http.StatusNotFound)

	// Its name is free, and the table that takes it inherits nothing.
	admin.CreateTable(t, "logs", nil)
	assert.NotContains(t, admin.Get(t, "logs", "fields").Body, "first")
	sender.Call(t, http.MethodPost, "/tables/logs/ingest", "refused").Want(t, http.StatusUnauthorized)
	outsider.Get(t, "logs", "search").Want(t, http.StatusNotFound)

	bay.Advance(7*day - time.Minute)
	require.NoError(t, bay.RunJobs(t.Context()))
	admin.Call(t, http.MethodPost, path+"/restore", nil).Want(t, http.StatusConflict)
	admin.Call(t, http.MethodPost, path+"/restore", object{"name": "a#1"}).Want(t, http.StatusBadRequest)
	admin.Call(t, http.MethodPost, path+"/restore", object{"name": "old"}).Want(t, http.StatusOK)
	sender.Ingest(t, "old", "second")
	assert.Equal(t, 2, outsider.Search(t, "old", "", "from", "0", "to", "now+1d").Total)
	assert.Empty(t, listDropped(t, admin))
	assert.Equal(t, []string{"table.create", "table.drop can be restored for 7 days", "table.create", "table.restore as old"}, audited(t, bay))
}

func TestAPurgeLeavesNothing(t *testing.T) {
	bay := apptest.New(t)
	admin, engine := bay.Admin, bay.Engine(t)
	physical := func() int {
		return apptest.Ask[int](t, engine, "SELECT count() FROM system.tables WHERE startsWith(name, 'logs_doomed_')")
	}
	doomed := func() string {
		admin.CreateTable(t, "doomed", nil)
		admin.Ingest(t, "doomed", `{"qzmarkedname":1,"domain":"qzmarkedname"}`)
		admin.Call(t, http.MethodPatch, "/tables/doomed", object{"order_by": []string{"host"}}).Want(t, http.StatusOK)
		return drop(t, admin, "doomed")
	}
	first, second := doomed(), doomed()
	require.Equal(t, 4, physical())
	require.NotEmpty(t, apptest.FilesHolding(t, bay.Config.Data, "qzmarkedname"))

	admin.Call(t, http.MethodDelete, first, nil).Want(t, http.StatusNoContent)
	assert.Equal(t, 2, physical())
	bay.Advance(7 * day)
	admin.Call(t, http.MethodPost, second+"/restore", nil).Want(t, http.StatusNotFound)
	require.NoError(t, bay.RunJobs(t.Context()))
	assert.Zero(t, physical())
	assert.Empty(t, apptest.FilesHolding(t, bay.Config.Data, "qzmarkedname"))
	assert.Equal(t, []string{"table.purge", "table.purge 7 days after it was dropped"}, audited(t, bay)[6:])
}

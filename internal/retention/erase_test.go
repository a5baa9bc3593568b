package retention_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// The text index stores a word as what it adds to the one before, so files are searched for the secret's end.
const secret, secretsEnd = "zzqleakedxkcdvaultkey", "xkcdvaultkey"

type preview struct {
	Lines        int
	Rows         []object
	Warnings     []string
	Confirmation string
}

func previewOf(t *testing.T, as apptest.Client, table string, request object) (p preview) {
	t.Helper()
	as.Call(t, http.MethodPost, "/tables/"+table+"/erasure-preview", request).Want(t, http.StatusOK).Decode(t, &p)
	return p
}

func erase(t *testing.T, as apptest.Client, table string, request object) (erasure models.Erasure) {
	t.Helper()
	request["confirmation"] = previewOf(t, as, table, request).Confirmation
	as.Call(t, http.MethodPost, "/tables/"+table+"/erasures", request).Want(t, http.StatusCreated).Decode(t, &erasure)
	return erasure
}

// await runs the jobs until an erasure is in a state. It reads the records, which also hold those of a dropped table.
func await(t *testing.T, bay *apptest.Bay, erasure models.Erasure, state models.ErasureState) models.Erasure {
	t.Helper()
	records := bay.Records(t)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, bay.RunJobs(t.Context()))
		require.NoError(c, records.Read(t.Context()).Take(&erasure).Error)
		assert.Equal(c, state, erasure.State)
	}, time.Minute, 50*time.Millisecond)
	return erasure
}

// hurry has the engine delete a table's replaced parts at once, not after a minute.
func hurry(t *testing.T, bay *apptest.Bay, table string) {
	t.Helper()
	engine := bay.Engine(t)
	names := apptest.Ask[[]string](t, engine, "SELECT groupArray(name) FROM system.tables WHERE startsWith(name, ?)", "logs_"+table+"_")
	for _, name := range names {
		_, err := engine.ExecContext(t.Context(), "ALTER TABLE "+name+" MODIFY SETTING old_parts_lifetime = 0")
		require.NoError(t, err)
	}
}

// This Logbay has an engine of its own, so that its data folder holds everything that either of them writes.
func TestAnErasureLeavesNoTraceOnDisk(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries, func(cfg *app.Config) {
		cfg.Log = logInto(t, cfg.Data)
		e, err := engine.Start(t.Context(), engine.Config{Dir: filepath.Join(cfg.Data, "engine"), Log: cfg.Log})
		require.NoError(t, err)
		t.Cleanup(e.Stop)
		cfg.ClickHouse, cfg.ClickHouseReader = e.WriterDSN(), e.ReaderDSN()
	})
	admin := bay.Admin
	admin.CreateTable(t, "logs", object{"domain_retention_days": object{"short": 5}})
	leak := func() {
		admin.Ingest(t, "logs", "innocent", "key "+secret+" leaked", `{"msg":"innocent","token":"zzz"}`,
			fmt.Sprintf(`{"token":%q}`, secret), fmt.Sprintf(`{"host":%q}`, secret), fmt.Sprintf(`{"domain":%q}`, secret),
			fmt.Sprintf(`{"list":[%q]}`, secret), fmt.Sprintf(`{"msg":"é %s","users":{%[1]q:1}}`, secret),
			fmt.Sprintf(`{"domain":"short","ts":%d,"msg":%q}`, time.Now().Add(-24*time.Hour-time.Minute).Unix(), secret))
	}
	leak()
	admin.Call(t, http.MethodPatch, "/tables/logs", object{
		"columns": []object{{"name": "token", "type": "string"}}, "order_by": []string{"token"},
		"indexes": []object{{"column": "token", "type": "text"}, {"column": "token", "type": "set"}, {"column": "host", "type": "minmax"}},
	}).Want(t, http.StatusOK)
	leak()
	// So many lines have the secret as a field's name, that it gets a column.
	admin.Ingest(t, "logs", strings.Repeat(fmt.Sprintf(`{"msg":%q,%[1]q:"x"}`+"\n", secret), 300))
	_, err := bay.Engine(t).ExecContext(t.Context(), "OPTIMIZE TABLE "+bay.Physical(t, "logs")+" FINAL")
	require.NoError(t, err)
	admin.Call(t, http.MethodPatch, "/tables/logs", object{"domain_retention_days": object{"short": 1}}).Want(t, http.StatusOK)
	before := strings.Join(apptest.FilesHolding(t, bay.Config.Data, secretsEnd), "\n")
	for _, place := range []string{"data.bin", "primary.cidx", "skp_idx", "columns.txt", ".sql", "logbay.db"} {
		require.Contains(t, before, place, "the search of the files must be able to find it")
	}

	// The query log has the secret in a wide part and in a compact one, and will get it again from a search that checks the erasure.
	lookFor := func(table string) {
		bay.Admin.Search(t, table, fmt.Sprintf("%q OR %[1]q:é", secret))
		require.NoError(t, bay.QueryLog.Flush(t.Context()))
	}
	lookFor("logs")
	for _, statement := range []string{"ALTER TABLE %s MODIFY SETTING min_bytes_for_wide_part = 0", "OPTIMIZE TABLE %s FINAL"} {
		_, err = bay.Engine(t).ExecContext(t.Context(), fmt.Sprintf(statement, bay.Physical(t, "_queries")))
		require.NoError(t, err)
	}
	lookFor("_queries")
	require.Equal(t, 2, admin.Search(t, "_queries", strconv.Quote(secret)).Total)

	request := object{"query": secret, "reason": "SEC-1"}
	shown := previewOf(t, admin, "logs", request)
	assert.Equal(t, 314, shown.Lines, "with the two that have expired")
	assert.Len(t, shown.Rows, 10)
	assert.Empty(t, previewOf(t, admin, "logs", object{"query": "domain=short"}).Rows, "an expired line is never returned")

	// The job must not depend on the request, the process, or the table's being in use.
	_, err = bay.Engine(t).ExecContext(t.Context(), "SYSTEM STOP MERGES "+bay.Physical(t, "logs"))
	require.NoError(t, err)
	erasure := erase(t, admin, "logs", request)
	require.NoError(t, bay.RunJobs(t.Context()))
	bay.Restart(t)
	admin = bay.Admin
	await(t, bay, erasure, models.ErasureDeleting)
	admin.Ingest(t, "logs", strings.Repeat(`{"frequent":"a new column does not wait for the rewrite"}`+"\n", 300))
	_, err = bay.Engine(t).ExecContext(t.Context(), "SYSTEM START MERGES "+bay.Physical(t, "logs"))
	require.NoError(t, err)
	await(t, bay, erasure, models.ErasureTidying)
	assert.Equal(t, 4+300, admin.Search(t, "logs", "").Total)
	assert.NotContains(t, admin.Get(t, "logs", "fields").Body, secret)
	lookFor("logs")
	admin.Call(t, http.MethodDelete, "/tables/logs", nil).Want(t, http.StatusNoContent)

	bay.Advance(time.Hour)
	await(t, bay, erasure, models.ErasureClearing)
	require.NotEmpty(t, apptest.FilesHolding(t, filepath.Join(bay.Config.Data, "engine"), secretsEnd), "it is not done while old parts are left")
	hurry(t, bay, "logs")
	hurry(t, bay, "_queries")
	assert.Empty(t, await(t, bay, erasure, models.ErasureDone).Problem)
	lookFor("_queries")
	assert.Empty(t, apptest.FilesHolding(t, bay.Config.Data, secretsEnd))
	assert.Equal(t, 3, admin.Search(t, "_queries", "table=logs kind=search user:admin").Total, "who searched is still known")
	assert.Contains(t, admin.Call(t, http.MethodGet, "/query-costs", nil).Want(t, http.StatusOK).Body, `"table":"logs","shape":""`)

	admin.Call(t, http.MethodPost, "/dropped-tables/1/restore", nil).Want(t, http.StatusOK)
	admin.Ingest(t, "logs", `{"msg":"innocent","token":"zzz"}`)
	assert.Equal(t, 5, admin.Search(t, "logs", "innocent").Total)
	assert.Equal(t, 3, admin.Search(t, "logs", "token=zzz").Total)
	assert.Contains(t, admin.Call(t, http.MethodGet, "/tables/logs/usage", nil).Want(t, http.StatusOK).Body, "(other domains)")
	trail := admin.Call(t, http.MethodGet, "/audit", nil).Want(t, http.StatusOK).Body
	for _, entry := range []string{"erasure.start", "erasure.finish", "erasure 1, of 314 lines: SEC-1"} {
		assert.Contains(t, trail, entry)
	}
}

func TestAnErasureDuringIngestTakesOnlyItsLines(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "busy", nil)
	var sent atomic.Int64
	var stopped atomic.Bool
	var sending errgroup.Group
	for range 2 {
		sending.Go(func() error {
			for !stopped.Load() {
				number := sent.Add(1)
				body := fmt.Sprintf(`{"msg":"innocent","own_%d":1}`+"\n"+`{"msg":%q,"number":%[1]d}`, number, secret)
				if answer, err := admin.Try(t.Context(), http.MethodPost, "/tables/busy/ingest", strings.NewReader(body)); err != nil || answer.Status != http.StatusOK {
					return fmt.Errorf("%s: %w", answer.Body, err)
				}
			}
			return nil
		})
	}
	require.Eventually(t, func() bool { return sent.Load() > 10 }, time.Minute, time.Millisecond)
	stored := admin.Search(t, "busy", secret).Total
	erasure := erase(t, admin, "busy", object{"query": secret})
	await(t, bay, erasure, models.ErasureClearing)
	stopped.Store(true)
	require.NoError(t, sending.Wait())

	assert.GreaterOrEqual(t, int(erasure.Lines), stored)
	assert.EqualValues(t, sent.Load()-erasure.Lines, admin.Search(t, "busy", secret).Total)
	assert.EqualValues(t, sent.Load(), admin.Search(t, "busy", "innocent").Total)
	assert.EqualValues(t, sent.Load(), strings.Count(admin.Get(t, "busy", "fields").Body, `"own_`), "no field that was sent during the recount is forgotten")
}

func TestNoLogKeepsTheQuery(t *testing.T) {
	folder := t.TempDir()
	bay := apptest.New(t, func(cfg *app.Config) { cfg.Log = logInto(t, folder) })
	bay.Admin.CreateTable(t, "lost", nil)
	bay.Admin.Ingest(t, "lost", secret)
	require.NoError(t, bay.RunJobs(t.Context()))
	_, err := bay.Engine(t).ExecContext(t.Context(), "DROP TABLE "+bay.Physical(t, "lost")+" SYNC")
	require.NoError(t, err)

	// The server's answer to a statement on a missing table quotes the statement.
	bay.Admin.Call(t, http.MethodPost, "/tables/lost/erasure-preview", object{"query": secret}).Want(t, http.StatusInternalServerError)
	assert.NotEmpty(t, apptest.FilesHolding(t, folder, "ClickHouse answered with error 60"))
	assert.Empty(t, apptest.FilesHolding(t, folder, secret))

	// The list of running queries has the text that the server's own logs get.
	logs, err := logdb.Open(t.Context(), bay.Config.ClickHouse, bay.Config.ClickHouse)
	require.NoError(t, err)
	defer logs.Close()
	var listed string
	_, err = logs.Read(t.Context(), "SELECT query FROM system.processes WHERE query_id = queryID() AND query != '"+secret+"'", logdb.Unlogged(),
		func(row logdb.Scanner) error { return row.Scan(&listed) })
	require.NoError(t, err)
	assert.Regexp(t, `^\(removed \d+ characters\)$`, listed)
}

func logInto(t *testing.T, folder string) *slog.Logger {
	file, err := os.Create(filepath.Join(folder, "logbay.log"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func TestWhatAnErasureRefuses(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	for _, table := range []string{"one", "two"} {
		admin.CreateTable(t, table, nil)
		admin.Ingest(t, table, secret, "innocent")
	}
	editor, owner := bay.Member(t, "editor@example.com", apptest.Team, "editor"), bay.Member(t, "owner@example.com", apptest.Team, "owner")
	confirmation := previewOf(t, admin, "one", object{"query": secret}).Confirmation
	refused := func(as apptest.Client, path string, request object, field string) {
		t.Helper()
		var problem struct{ Field string }
		as.Call(t, http.MethodPost, path, request).Want(t, http.StatusBadRequest).Decode(t, &problem)
		assert.Equal(t, field, problem.Field, request)
	}
	refused(admin, "/tables/one/erasure-preview", object{"query": " "}, "query")
	refused(admin, "/tables/one/erasure-preview", object{"query": "(a"}, "query")
	refused(admin, "/tables/one/erasure-preview", object{"query": "timestamp>soon"}, "query")
	refused(admin, "/tables/one/erasure-preview", object{"query": "*", "to": "soon"}, "to")
	refused(admin, "/tables/one/erasure-preview", object{"query": "*", "from": "now", "to": "now-1h"}, "from")
	refused(admin, "/tables/one/erasures", object{"query": secret}, "confirmation")
	refused(admin, "/tables/one/erasures", object{"query": "*", "confirmation": confirmation}, "confirmation")
	refused(admin, "/tables/two/erasures", object{"query": secret, "confirmation": confirmation}, "confirmation")
	refused(owner, "/tables/one/erasures", object{"query": secret, "confirmation": confirmation}, "confirmation")
	refused(admin, "/tables/one/erasures", object{"query": secret, "confirmation": confirmation, "reason": "leak of " + strings.ToUpper(secret)}, "reason")
	editor.Call(t, http.MethodPost, "/tables/one/erasure-preview", object{"query": secret}).Want(t, http.StatusForbidden)
	editor.Call(t, http.MethodGet, "/tables/one/erasures", nil).Want(t, http.StatusForbidden)
	bay.Advance(time.Hour)
	refused(admin, "/tables/one/erasures", object{"query": secret, "confirmation": confirmation}, "confirmation")
	assert.Equal(t, 2, admin.Search(t, "one", "").Total)

	assert.Zero(t, previewOf(t, admin, "one", object{"query": secret, "from": "now-1m"}).Lines)
	admin.Call(t, http.MethodDelete, "/tables/two", nil).Want(t, http.StatusNoContent)
	warnings := strings.Join(previewOf(t, admin, "one", object{"query": "password:hunter2"}).Warnings, " ")
	assert.Contains(t, warnings, `No line has a field named "password"`)
	assert.Contains(t, warnings, "dropped tables")
}

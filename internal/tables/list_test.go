package tables_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/tables"
)

func TestALongListTakesItsSizesFromTheLastMeasure(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "a", nil)
	bay.Admin.Ingest(t, "a", "one")
	require.NoError(t, bay.RunJobs(t.Context()))
	// These are only records, and the job that would make them in the engine is kept away.
	require.NoError(t, bay.Records(t).Change(t.Context(), func(tx *gorm.DB) error {
		return tx.Exec(`UPDATE leases SET holder = 'the test' WHERE job = 'reconcile tables';
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
			INSERT INTO tables (name, team_id, settings, last_line_id, created_at) SELECT 'filler' || i, team_id, settings, 0, created_at FROM n, tables;
			INSERT INTO generations (table_id, number, name, schema, created_at) SELECT id, 1, name, '{}', created_at FROM tables WHERE name <> 'a'`).Error
	}))
	require.NoError(t, bay.RunJobs(t.Context()))
	bay.Admin.CreateTable(t, "b", nil)
	bay.Admin.Ingest(t, "a", "two")
	bay.Admin.Ingest(t, "b", "one")
	lines := func() []uint64 {
		var list struct{ Tables []tables.Table }
		bay.Admin.Call(t, http.MethodGet, "/tables", nil).Want(t, http.StatusOK).Decode(t, &list)
		require.Len(t, list.Tables, 102)
		return []uint64{list.Tables[0].Size.Lines, list.Tables[1].Size.Lines}
	}
	assert.Equal(t, []uint64{1, 1}, lines(), "a as it was measured, and b, which is newer, as it is")
	assert.Contains(t, bay.Admin.Call(t, http.MethodGet, "/tables/a", nil).Body, `"lines":2`)
	bay.Advance(time.Hour)
	assert.Equal(t, []uint64{2, 1}, lines(), "an old measure is not used")
}

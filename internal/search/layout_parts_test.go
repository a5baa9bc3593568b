package search_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

// A part that could merge with neither neighbour would also keep those apart, and a busy day would end in too many parts.
func TestANewPartMergesWithAMergedOne(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "mixed", nil)
	engine, name, at := bay.Engine(t), bay.Physical(t, "mixed"), time.Now().Add(-time.Hour).Unix()
	for n := range 3 {
		bay.Admin.Ingest(t, "mixed", fmt.Sprintf(`{"ts":%d,"msg":"line %d"}`, at, n))
		tell(t, bay, "mixed", "OPTIMIZE TABLE %s")
	}
	assert.EqualValues(t, 1, apptest.Ask[uint64](t, engine, "SELECT count() FROM system.parts WHERE active AND table = ?", name))
	assert.EqualValues(t, 3, apptest.Ask[uint64](t, engine, "SELECT count() FROM "+name))
}

// Dropping a column rewrites only some of a part's files, so the rest must still be read as they were written.
func TestAPartOfTheOlderLayoutSurvivesAnErasuresSteps(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "old", nil)
	tell(t, bay, "old", "ALTER TABLE %s RESET SETTING string_serialization_version, materialize_projections_on_merge")
	tell(t, bay, "old", "ALTER TABLE %s MODIFY SETTING min_bytes_for_wide_part = 0")
	tell(t, bay, "old", "ALTER TABLE %s ADD COLUMN spare String DEFAULT 'x'")
	tell(t, bay, "old", "ALTER TABLE %s DROP PROJECTION minutes, DROP INDEX rare_fields SETTINGS mutations_sync = 1")
	at := time.Now().Add(-time.Hour).Unix()
	for n := range 3 {
		bay.Admin.Ingest(t, "old", fmt.Sprintf(`{"ts":%d,"msg":"line %d","ref":"r%[2]d"}`, at, n))
	}
	tell(t, bay, "old", "OPTIMIZE TABLE %s FINAL")
	rows := func() []map[string]any { return bay.Admin.Search(t, "old", "line ref:*", "cache", "false").Rows }
	before := rows()
	require.Len(t, before, 3)

	require.NoError(t, bay.RunJobs(t.Context()))
	tell(t, bay, "old", "ALTER TABLE %s DROP COLUMN spare SETTINGS mutations_sync = 1")
	assert.Equal(t, before, rows())
	tell(t, bay, "old", "ALTER TABLE %s DELETE WHERE message = 'line 0' SETTINGS mutations_sync = 1")
	assert.Equal(t, before[:2], rows())
}

// Package metadbtest gives a test its own store of records.
package metadbtest

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/metadb"
)

// New returns an empty store that is closed with the test.
func New(t testing.TB) *metadb.DB {
	t.Helper()
	db, err := metadb.Open(filepath.Join(t.TempDir(), "logbay.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

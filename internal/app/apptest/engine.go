package apptest

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "github.com/ClickHouse/clickhouse-go/v2" // the database/sql driver
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/metadb"
)

// Engine connects straight to the Bay's ClickHouse, for tests that look beneath the API.
func (b *Bay) Engine(t testing.TB) *sql.DB {
	t.Helper()
	db, err := sql.Open("clickhouse", b.Config.ClickHouse)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Records opens the Bay's own records.
func (b *Bay) Records(t testing.TB) *metadb.DB {
	t.Helper()
	db, err := metadb.Open(filepath.Join(b.Config.Data, "logbay.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Physical is the name in ClickHouse of a table's current generation.
func (b *Bay) Physical(t testing.TB, table string) (name string) {
	t.Helper()
	require.NoError(t, b.Records(t).Read(t.Context()).Raw(
		"SELECT g.name FROM generations g JOIN tables t ON t.id = g.table_id WHERE t.name = ? ORDER BY g.id DESC LIMIT 1", table).Scan(&name).Error)
	return name
}

// Ask returns the one value that a query to the engine gives.
func Ask[T any](t testing.TB, engine *sql.DB, query string, args ...any) (value T) {
	t.Helper()
	require.NoError(t, engine.QueryRowContext(t.Context(), query, args...).Scan(&value))
	return value
}

package enginetest_test

import (
	"database/sql"
	"testing"

	_ "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

func TestDSNsReachTheDatabase(t *testing.T) {
	for user, dsn := range map[string]string{"writer": enginetest.WriterDSN(t), "reader": enginetest.ReaderDSN(t)} {
		db, err := sql.Open("clickhouse", dsn)
		require.NoError(t, err)
		var got string
		require.NoError(t, db.QueryRowContext(t.Context(), "SELECT currentUser() || '@' || currentDatabase()").Scan(&got))
		require.Equal(t, user+"@logbay", got)
		require.NoError(t, db.Close())
	}
}

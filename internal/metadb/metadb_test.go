package metadb_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

func open(t *testing.T, path string) *metadb.DB {
	t.Helper()
	db, err := metadb.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func TestCacheForgetsAtAChangeByAnotherProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name.db")
	mine, other := open(t, path), open(t, path)
	require.FileExists(t, path)
	teams := metadb.NewCache(mine, func(ctx context.Context, _ struct{}) (n int64, err error) {
		return n, mine.Read(ctx).Model(&models.Team{}).Count(&n).Error
	})
	count := func() int64 {
		n, err := teams.Get(t.Context(), struct{}{})
		require.NoError(t, err)
		return n
	}
	add := func(name string) func(*gorm.DB) error {
		return func(tx *gorm.DB) error { return tx.Create(&models.Team{Name: name}).Error }
	}

	require.Zero(t, count())
	require.NoError(t, other.Write(t.Context(), add("a")))
	require.Zero(t, count(), "a plain write leaves the cache alone")
	require.NoError(t, other.Change(t.Context(), add("b")))
	require.EqualValues(t, 2, count())
	require.ErrorIs(t, other.Change(t.Context(), add("b")), gorm.ErrDuplicatedKey)
}

func TestRecordsOfANewerReleaseAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "logbay.db")
	require.NoError(t, open(t, path).Write(t.Context(), func(tx *gorm.DB) error {
		return tx.Exec("INSERT INTO migrations (id) VALUES ('9999_future.sql')").Error
	}))
	_, err := metadb.Open(path)
	require.ErrorContains(t, err, "newer Logbay")
}

func TestALeaseHasOneHolderUntilItRunsOut(t *testing.T) {
	db, start := open(t, filepath.Join(t.TempDir(), "logbay.db")), time.Now()
	for _, step := range []struct {
		holder  string
		seconds int
		held    bool
	}{{"a", 0, true}, {"b", 1, false}, {"a", 30, true}, {"b", 89, false}, {"b", 90, true}, {"a", 91, false}} {
		held, err := db.Lease(t.Context(), "job", step.holder, start.Add(time.Duration(step.seconds)*time.Second), time.Minute)
		require.NoError(t, err)
		require.Equal(t, step.held, held, step)
	}
}

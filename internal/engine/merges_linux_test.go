package engine

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestOnlyMergesYieldTheProcessors(t *testing.T) {
	t.Parallel()
	e := start(t, Config{})
	yielding := func() (ids []int) {
		threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", e.PID()))
		require.NoError(t, err)
		for _, thread := range threads {
			id, err := strconv.Atoi(thread.Name())
			require.NoError(t, err)
			if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_IDLE {
				ids = append(ids, id)
			}
		}
		return ids
	}
	require.NoError(t, execute(t, e.WriterDSN(), `CREATE TABLE lines (n UInt64, a String, b String) ENGINE = MergeTree ORDER BY n
		SETTINGS min_bytes_for_wide_part = 0, min_rows_to_fsync_after_merge = 1`))
	eventually(t, "the merge threads yield", func() bool { return len(yielding()) == settings{}.MergeThreads() })

	// A thread that a merge started would inherit its priority, and might later serve a search.
	insert := "INSERT INTO lines SELECT arrayJoin(range(1000)), 'a', 'b'"
	require.NoError(t, execute(t, e.WriterDSN(), insert, insert, "ALTER TABLE lines DELETE WHERE n = 7 SETTINGS mutations_sync = 1"))
	require.Equal(t, "1998", ask(t, e.ReaderDSN(), "SELECT count() FROM lines"))
	eventually(t, "no other thread yields", func() bool { return slices.Equal(mergeThreads(e.PID()), yielding()) })
}

package e2e_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// records watches all of a server's own records, so that a new kind of them is covered without being named here.
// A line cannot be stored without a change to them either.
type records struct {
	db     *sql.DB
	tables []string
	// version is SQLite's count of the server's writes, when the records were last as saved.
	version []string
}

func openRecords(t *testing.T, folder string) *records {
	db, err := sql.Open("sqlite", "file:"+filepath.Join(folder, "logbay.db")+"?_pragma=busy_timeout(10000)&_pragma=synchronous(OFF)&_pragma=temp_store(MEMORY)")
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1) // the saved copies are temporary tables of this connection
	r := &records{db: db}
	r.tables = r.column(t, `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
			AND name NOT LIKE 'sqlite%' AND name NOT IN ('leases', 'migrations', 'daily_usages', 'flow_sources', 'flow_minutes')`) // usage and flow are saved on a timer
	// An id must be long enough not to occur in a page by chance.
	for i, table := range r.tables {
		r.exec(t, fmt.Sprintf(`DELETE FROM sqlite_sequence WHERE name = '%s' AND seq <= 0;
			INSERT INTO sqlite_sequence SELECT '%[1]s', %d WHERE '%[1]s' NOT IN (SELECT name FROM sqlite_sequence)`, table, 7_310_000_000+i*1000))
	}
	return r
}

func (r *records) save(t *testing.T) {
	// With their leases held by another, the background jobs change nothing from here on.
	r.exec(t, "UPDATE leases SET holder = 'the test', expires_at = expires_at + 86400")
	for _, table := range r.tables {
		r.exec(t, fmt.Sprintf("CREATE TEMP TABLE saved_%s AS SELECT * FROM %[1]s", table))
	}
}

// restore undoes all changes since save, and names the tables that had any. Entries in the audit log do not count as one.
func (r *records) restore(t *testing.T) (changed []string) {
	version := r.column(t, "PRAGMA data_version")
	if slices.Equal(version, r.version) {
		return nil
	}
	r.version = version
	r.exec(t, "BEGIN IMMEDIATE; UPDATE saved_installation SET revision = (SELECT revision FROM installation)")
	changed = r.differing(t)
	// Putting one table back can trigger a change to another.
	for left, round := changed, 0; len(left) > 0; left, round = r.differing(t), round+1 {
		require.Less(t, round, 5, "%s cannot be put back", left)
		for _, table := range left {
			r.exec(t, fmt.Sprintf("DELETE FROM %s; INSERT INTO %[1]s SELECT * FROM saved_%[1]s", table))
		}
	}
	r.exec(t, "UPDATE installation SET revision = revision + 1; COMMIT")
	return slices.DeleteFunc(changed, func(table string) bool { return table == "audit_entries" })
}

func (r *records) differing(t *testing.T) []string {
	var checks []string
	for _, table := range r.tables {
		checks = append(checks, fmt.Sprintf(`SELECT '%s' WHERE EXISTS (SELECT * FROM %[1]s EXCEPT SELECT * FROM saved_%[1]s)
			OR (SELECT count(*) FROM %[1]s) <> (SELECT count(*) FROM saved_%[1]s)`, table))
	}
	return r.column(t, strings.Join(checks, " UNION ALL "))
}

func (r *records) exec(t *testing.T, script string) {
	_, err := r.db.Exec(script)
	require.NoError(t, err, script)
}

func (r *records) column(t *testing.T, query string) (texts []string) {
	rows, err := r.db.Query(query)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var text string
		require.NoError(t, rows.Scan(&text))
		texts = append(texts, text)
	}
	require.NoError(t, rows.Err())
	return texts
}

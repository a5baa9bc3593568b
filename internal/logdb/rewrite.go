package logdb

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/logbay/logbay/internal/fault"
)

// A list of ids may be far longer than the server's usual bound on a statement.
func withLongStatements(ctx context.Context) context.Context {
	return clickhouse.Context(ctx, clickhouse.WithSettings(Settings{"max_query_size": 64 << 20}))
}

// HasID is a condition that holds for the lines with some _ids, which must be in order.
// They go as one string of their distances: the server takes seconds to analyse as many literals.
func HasID(ids []int64) string {
	var steps []byte
	var last int64
	for _, id := range ids {
		steps, last = append(strconv.AppendInt(steps, id-last, 10), ','), id
	}
	return fmt.Sprintf("_id BETWEEN %d AND %d AND _id IN (SELECT arrayJoin(arrayCumSum(CAST(materialize('[%s]'), 'Array(UInt64)'))))", ids[0], last, steps[:len(steps)-1])
}

// Holds reports whether any line of a table meets a condition.
func (db *DB) Holds(ctx context.Context, table, condition string) (bool, error) {
	found, err := inspect(withLongStatements(ctx), db, "SELECT 1 FROM "+table+" WHERE "+condition+" LIMIT 1", itself[uint8])
	return len(found) > 0, err
}

// StartDeleting has the server rewrite, in the background, the parts that hold lines that meet a condition.
// It stores the condition, and goes on after a restart. A lightweight DELETE would only mask the lines.
func (db *DB) StartDeleting(ctx context.Context, table, condition string) error {
	return db.Exec(withLongStatements(ctx), "ALTER TABLE "+table+" DELETE WHERE "+condition+inBackground)
}

// StartUpdating is StartDeleting for changes such as a = 1, b = 2.
func (db *DB) StartUpdating(ctx context.Context, table, changes, condition string) error {
	return db.Exec(ctx, "ALTER TABLE "+table+" UPDATE "+changes+" WHERE "+condition+inBackground)
}

// StartDropping is StartDeleting for columns and indexes, each written as in COLUMN name.
func (db *DB) StartDropping(ctx context.Context, table string, unwanted []string) error {
	return db.Exec(ctx, "ALTER TABLE "+table+" DROP "+strings.Join(unwanted, ", DROP ")+inBackground)
}

// The embedded engine, unlike a server, waits for a rewrite by default.
const inBackground = " SETTINGS mutations_sync = 0, alter_sync = 0"

// Rewrite is a change to a table's parts that the server has yet to finish.
type Rewrite struct {
	Table string
	// Failure names the error of its last try, if that failed. The server keeps trying.
	Failure string
}

// Rewrites lists those of some tables.
func (db *DB) Rewrites(ctx context.Context, tables []string) ([]Rewrite, error) {
	return inspect(ctx, db, "SELECT table, latest_fail_error_code_name FROM system.mutations WHERE NOT is_done AND "+among(tables),
		func(r *Rewrite) []any { return []any{&r.Table, &r.Failure} })
}

// ForgetRewrites removes the server's records of the finished ones, and returns the time by its clock, in Unix seconds.
func (db *DB) ForgetRewrites(ctx context.Context, tables []string) (int64, error) {
	if err := db.Exec(ctx, "KILL MUTATION WHERE is_done AND "+among(tables)); err != nil {
		return 0, err
	}
	now, err := inspect(ctx, db, "SELECT toInt64(now())", itself[int64])
	if err != nil {
		return 0, err
	}
	return now[0], nil
}

// HasOldParts reports whether the disk still holds a part of some tables that was replaced by a time, in Unix seconds.
func (db *DB) HasOldParts(ctx context.Context, tables []string, replacedBy int64) (bool, error) {
	for _, table := range tables {
		// After a start, replaced parts are listed only once they have been loaded in the background.
		if err := db.Exec(ctx, "SYSTEM WAIT LOADING PARTS "+table); err != nil {
			return false, err
		}
	}
	// Naming _state also lists the parts that are being deleted just now.
	return db.Holds(ctx, "system.parts", fmt.Sprintf("%s AND _state IN ('Outdated', 'Deleting') AND toInt64(remove_time) <= %d", among(tables), replacedBy))
}

// HasDetachedParts reports whether parts of some tables have been set aside, where no statement reaches them.
func (db *DB) HasDetachedParts(ctx context.Context, tables []string) (bool, error) {
	return db.Holds(ctx, "system.detached_parts", among(tables))
}

// ColumnNames lists a table's columns.
func (db *DB) ColumnNames(ctx context.Context, table string) ([]string, error) {
	return inspect(ctx, db, "SELECT name FROM system.columns WHERE "+among([]string{table}), itself[string])
}

// EachKey gives each the distinct keys of a map column in one partition.
func (db *DB) EachKey(ctx context.Context, p Partition, column string, each func(string)) error {
	query := fmt.Sprintf("SELECT DISTINCT arrayJoin(%s.keys) FROM %s WHERE _partition_id = %s", column, p.Table, Quote(p.ID))
	_, err := read(ctx, db.admin, query, nil, func(row Scanner) error {
		var key string
		err := row.Scan(&key)
		each(key)
		return err
	})
	return err
}

func among(tables []string) string {
	return "database = currentDatabase() AND table IN (" + QuoteAll(tables) + ")"
}

// Unlogged are the settings that keep a statement's text out of the server's logs, and its list of running queries.
func Unlogged() Settings {
	return Settings{"log_queries": 0, "log_query_threads": 0, "log_processors_profiles": 0, "log_queries_cut_to_length": 1}
}

// WithoutText is err without the server's own words, which may quote the statement.
func WithoutText(err error) error {
	code := serverCode(err)
	if code == 0 {
		return err
	}
	for _, limit := range []error{ErrTooSlow, ErrOutOfMemory, ErrResultTooLarge, ErrTooComplex} {
		if errors.Is(err, limit) {
			return limit
		}
	}
	if busy, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(busy.Code, "%s", busy.Message)
	}
	return fmt.Errorf("ClickHouse answered with error %d", int(code))
}

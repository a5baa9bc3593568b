package logdb

import (
	"context"
	"sync/atomic"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

func read(ctx context.Context, conn driver.Conn, query string, settings Settings, each func(Scanner) error) (uint64, error) {
	return readRows(ctx, conn, query, settings, func(rows driver.Rows) error {
		for rows.Next() {
			if err := each(rows); err != nil {
				return err
			}
		}
		return nil
	})
}

// readRows stops the query if take fails.
func readRows(ctx context.Context, conn driver.Conn, query string, settings Settings, take func(driver.Rows) error) (uint64, error) {
	var rowsRead atomic.Uint64
	options := []clickhouse.QueryOption{clickhouse.WithProgress(func(p *clickhouse.Progress) { rowsRead.Add(p.Rows) })}
	if settings != nil {
		options = append(options, clickhouse.WithSettings(settings))
	}
	// Without the cancel, closing the rows early would first wait for the rest of the result.
	queryCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := conn.Query(clickhouse.Context(queryCtx, options...), query)
	if err != nil {
		return 0, explain(ctx, err)
	}
	if err := take(rows); err != nil {
		cancel()
		_ = rows.Close()
		return rowsRead.Load(), err
	}
	_ = rows.Close() // its error is that of Err
	return rowsRead.Load(), explain(ctx, rows.Err())
}

// inspect runs a query about the tables, not about what users logged, and scans each row into a T.
func inspect[T any](ctx context.Context, db *DB, query string, members func(*T) []any) ([]T, error) {
	var all []T
	_, err := read(ctx, db.admin, query, nil, func(row Scanner) error {
		var one T
		err := row.Scan(members(&one)...)
		all = append(all, one)
		return err
	})
	return all, err
}

func itself[T any](value *T) []any { return []any{value} }

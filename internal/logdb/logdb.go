// Package logdb holds the connections to ClickHouse, embedded or not, and everything that
// is written in its terms: literals, column types, inserts and its own bookkeeping.
// What the tables look like is left to catalog, and what is asked of them to query.
package logdb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/ClickHouse/clickhouse-go/v2/lib/proto"

	"github.com/logbay/logbay/internal/fault"
)

const (
	maxConnections = 64
	dialTimeout    = 5 * time.Second
)

// DB is one ClickHouse server.
type DB struct {
	reader, admin  driver.Conn
	inserts, lines pool
	blocks         sync.Pool
	reads          atomic.Uint64
}

// Open connects with two accounts, which may be the same: one that changes tables, and one that only reads them.
func Open(ctx context.Context, writerDSN, readerDSN string) (*DB, error) {
	admin, options, err := connect(writerDSN)
	if err != nil {
		return nil, err
	}
	reader, readerOptions, err := connect(readerDSN)
	if err != nil {
		return nil, err
	}
	inserts, err := newPool(ctx, options, insertSettings()...)
	if err != nil {
		return nil, err
	}
	lines, err := newPool(ctx, readerOptions)
	if err != nil {
		return nil, err
	}
	db := &DB{reader: reader, admin: admin, inserts: inserts, lines: lines, blocks: sync.Pool{New: func() any { return &Block{} }}}
	if err := db.checkServer(options); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func connect(dsn string) (driver.Conn, *clickhouse.Options, error) {
	options, err := clickhouse.ParseDSN(dsn)
	if err != nil || options.Protocol != clickhouse.Native {
		// The parser's error would quote the password.
		return nil, nil, fault.New(fault.Invalid,
			"Write the ClickHouse address as clickhouse://user:password@host:9000/database, with the port of the native protocol.")
	}
	options.MaxOpenConns, options.MaxIdleConns, options.DialTimeout = maxConnections, 16, dialTimeout
	conn, err := clickhouse.Open(options)
	return conn, options, err
}

func (db *DB) checkServer(options *clickhouse.Options) error {
	server, err := db.admin.ServerVersion()
	if err != nil {
		return fault.New(fault.Busy, "ClickHouse at %s cannot be used (%v); check that it runs, and the account and database in --clickhouse.",
			options.Addr[0], err)
	}
	// The tables use index and storage settings that came with this release.
	if oldest := (proto.Version{Major: 26, Minor: 7}); !proto.CheckMinVersion(oldest, server.Version) {
		return fault.New(fault.Invalid, "ClickHouse at %s is version %s; upgrade it to %d.%d or later.",
			options.Addr[0], server.Version, oldest.Major, oldest.Minor)
	}
	return nil
}

// Ping fails with a Busy error while the server does not answer.
func (db *DB) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if err := db.admin.Ping(ctx); err != nil {
		return unavailable(err)
	}
	return nil
}

// Exec runs a statement that changes tables.
func (db *DB) Exec(ctx context.Context, statement string) error {
	if err := db.admin.Exec(ctx, statement); err != nil {
		return fmt.Errorf("%.60s: %w", statement, explain(ctx, err))
	}
	return nil
}

// Settings are ClickHouse's settings for one query.
type Settings = clickhouse.Settings

// Scanner is the current row of a result.
type Scanner interface{ Scan(dest ...any) error }

// Read runs a query as the reader, and calls each for every row of the result. It returns how many
// stored rows the server read. Cancelling ctx stops the query. Only the gateway may call it.
func (db *DB) Read(ctx context.Context, query string, settings Settings, each func(Scanner) error) (uint64, error) {
	db.reads.Add(1)
	return read(ctx, db.reader, query, settings, each)
}

// Reads counts the calls of Read. Nearly every search makes one.
func (db *DB) Reads() uint64 { return db.reads.Load() }

// Close closes every connection.
func (db *DB) Close() error {
	db.inserts.Close()
	db.lines.Close()
	return errors.Join(db.reader.Close(), db.admin.Close())
}

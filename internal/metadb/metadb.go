// Package metadb opens and migrates Logbay's own records, and keeps the revision number
// that tells every cache when to forget.
package metadb

import (
	"context"
	"fmt"
	"net/url"

	"github.com/libtnb/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// DB is the store of records.
type DB struct {
	reader *gorm.DB
	// writer has one connection, so writers queue here and not in SQLite's sleeping busy handler.
	writer *gorm.DB
}

// Open opens or creates the SQLite file at path, and brings its schema up to date.
func Open(path string) (*DB, error) {
	writer, err := connect(path, 1)
	if err != nil {
		return nil, err
	}
	reader, err := connect(path, 8)
	if err != nil {
		return nil, err
	}
	db := &DB{reader: reader, writer: writer}
	if err := migrate(writer); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func connect(path string, connections int) (*gorm.DB, error) {
	options := url.Values{
		// FULL, because the batch ledger must be on disk before the insert that it describes.
		"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)"},
		"_txlock": {"immediate"},
	}
	dsn := url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: options.Encode()}
	db, err := gorm.Open(sqlite.Open(dsn.String()), &gorm.Config{
		Logger: logger.Discard, TranslateError: true, SkipDefaultTransaction: true, CreateBatchSize: 500,
	})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return db, nil
}

// Read returns a handle for queries.
func (db *DB) Read(ctx context.Context) *gorm.DB { return db.reader.WithContext(ctx) }

// Write runs fn in a transaction. It is for records that no Cache holds, such as batches.
func (db *DB) Write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	return db.writer.WithContext(ctx).Transaction(fn)
}

// Close closes the file.
func (db *DB) Close() error {
	for _, handle := range []*gorm.DB{db.reader, db.writer} {
		pool, err := handle.DB()
		if err == nil {
			err = pool.Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package metadb

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/recent"
)

// Change is Write for anything that a Cache may hold: rights, tokens, columns, generations
// and retention. It raises the revision in the same transaction.
func (db *DB) Change(ctx context.Context, fn func(tx *gorm.DB) error) error {
	return db.Write(ctx, func(tx *gorm.DB) error {
		if err := fn(tx); err != nil {
			return err
		}
		return tx.Exec("UPDATE installation SET revision = revision + 1").Error
	})
}

func (db *DB) revision(ctx context.Context) (revision int64, err error) {
	err = db.reader.ConnPool.QueryRowContext(ctx, "SELECT revision FROM installation").Scan(&revision)
	if err != nil {
		return 0, fmt.Errorf("read the revision: %w", err)
	}
	return revision, nil
}

// Cache remembers what it loaded from the records until the next Change,
// whichever process made that change.
type Cache[K comparable, V any] struct {
	db      *DB
	load    func(context.Context, K) (V, error)
	entries recent.Cache[K, cached[V]]
}

type cached[V any] struct {
	revision int64
	value    V
}

// NewCache returns a Cache that fills itself with load. Errors are not remembered.
func NewCache[K comparable, V any](db *DB, load func(context.Context, K) (V, error)) *Cache[K, V] {
	entries, _ := lru.New[K, cached[V]](50_000) // only a size under 1 fails
	return &Cache[K, V]{db: db, load: load, entries: entries}
}

// Get returns the value for key, no older than the last Change.
func (c *Cache[K, V]) Get(ctx context.Context, key K) (value V, err error) {
	// Read before loading, so that a change in between makes the entry look stale, never fresh.
	revision, err := c.db.revision(ctx)
	if err != nil {
		return value, err
	}
	if entry, ok := c.entries.Get(key); ok && entry.revision == revision {
		return entry.value, nil
	}
	if value, err = c.load(ctx, key); err != nil {
		return value, err
	}
	c.entries.Add(key, cached[V]{revision, value})
	return value, nil
}

package gateway

import (
	"context"
	"crypto/sha256"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/recent"
)

const (
	// entryBytes is about what an entry takes beside its value.
	entryBytes = 400
	// largestShare keeps one answer from pushing out more than that part of the others.
	largestShare = 16
)

// Cache holds answers within a bound of memory, and knows from the ledger and the revision which parts of them still hold.
// Its values go to many callers, so none may change them.
type Cache struct {
	catalog  *catalog.Catalog
	maxBytes int
	journals sync.Map // table id to *journal

	mu      sync.Mutex
	entries recent.Cache[digest, entry]
	bytes   int
	queues  map[digest]*runQueue
}

// digest stands for a key, which may be long and may quote a secret.
type digest [sha256.Size]byte

func digestOf(key string) digest { return sha256.Sum256([]byte(key)) }

type entry struct {
	value any
	bytes int
	stamp stamp
}

// NewCache returns a Cache of the tables in a catalog. With no bytes there is none.
func NewCache(tables *catalog.Catalog, maxBytes int) *Cache {
	if maxBytes == 0 {
		return nil
	}
	c := &Cache{catalog: tables, maxBytes: maxBytes, queues: map[digest]*runQueue{}}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ digest, gone entry) { c.bytes -= gone.bytes }) // only a size under 1 fails
	return c
}

func (c *Cache) get(key digest) (entry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

func (c *Cache) put(key digest, e entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	if e.bytes += entryBytes; e.bytes > c.maxBytes/largestShare {
		return
	}
	c.entries.Add(key, e)
	for c.bytes += e.bytes; c.bytes > c.maxBytes; {
		c.entries.RemoveOldest()
	}
}

// Forget follows an erasure. The revision keeps the answers from being served, but their text should not linger either.
func (c *Cache) Forget(context.Context, int64) error {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.entries.Purge()
	}
	return nil
}

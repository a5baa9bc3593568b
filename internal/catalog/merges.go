package catalog

import (
	"context"
	"errors"
	"sync"
)

// The embedded engine merges only on idle processors. These are the numbers of free parts in a partition
// from which Logbay no longer waits for that.
const (
	// Each part costs a statement about half a millisecond.
	partsForReaders = 16
	// While nobody reads, a burst of lines gets the processors, until the server would soon slow its senders.
	partsForSenders = 600
)

// crowding follows the tables that may have many parts.
type crowding struct {
	// written holds the names of the generations that took an insert since they were last found tidy.
	written sync.Map
	mu      sync.Mutex
	reads   uint64
}

// MergeCrowded merges the parts that have piled up because every processor is busy.
func (c *Catalog) MergeCrowded(ctx context.Context) error {
	c.crowding.mu.Lock()
	defer c.crowding.mu.Unlock()
	limit := uint64(partsForSenders)
	if reads := c.logs.Reads(); reads != c.crowding.reads {
		limit, c.crowding.reads = partsForReaders, reads
	}
	var failures []error
	for name := range c.crowding.written.Range {
		c.crowding.written.Delete(name) // first, so that an insert meanwhile puts it back
		all, free, err := c.logs.Unmerged(ctx, name.(string))
		if all >= partsForReaders {
			c.crowding.written.Store(name, true)
		}
		if free >= limit {
			err = c.logs.Merge(ctx, name.(string))
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

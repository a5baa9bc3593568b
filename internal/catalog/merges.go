package catalog

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// The embedded engine merges only on idle processors. These are the numbers of free parts in a partition
// from which Logbay no longer waits for that.
const (
	// Each part costs a statement about a millisecond.
	partsForReaders = 16
	// While nobody reads, a burst of lines gets the processors, until the server would soon slow its senders.
	partsForSenders = 600
	// A burst's last parts lack some indexes. With fewer than these, the server would merge them into a large one.
	partsAfterBurst = 3
)

// crowding follows the generations that may have many parts.
type crowding struct {
	mu      sync.Mutex
	written map[string]writing
	reads   uint64
}

// writing is what a generation has taken since it was last found tidy.
type writing struct {
	inserts int
	rushed  bool
	// ongoing says that an insert came since the last look.
	ongoing bool
}

func (c *crowding) note(generation string, more writing) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.written == nil {
		c.written = map[string]writing{}
	}
	known := c.written[generation]
	c.written[generation] = writing{known.inserts + more.inserts, known.rushed || more.rushed, known.ongoing || more.ongoing}
}

// take removes the generations that are worth a look, and reports whether anyone has read since the last time.
func (c *crowding) take(reads uint64) (due map[string]writing, isRead bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	due = map[string]writing{}
	for name, w := range c.written {
		if w.rushed || w.inserts >= partsForReaders/2 {
			due[name] = w
			delete(c.written, name)
		}
	}
	isRead, c.reads = reads != c.reads, reads
	return due, isRead
}

// MergeCrowded merges the parts that have piled up because every processor is busy.
func (c *Catalog) MergeCrowded(ctx context.Context) error {
	due, isRead := c.crowding.take(c.logs.Reads())
	if len(due) == 0 {
		return nil
	}
	counted, err := c.logs.Parts(ctx, slices.Collect(maps.Keys(due)))
	failures := []error{err}
	for _, parts := range counted {
		w := due[parts.Table]
		crowded := parts.Free >= partsForSenders || isRead && parts.Free >= partsForReaders
		leftOver := w.rushed && !w.ongoing && parts.Fresh >= partsAfterBurst
		if crowded || leftOver {
			failures = append(failures, c.logs.Merge(ctx, parts.Table))
		}
		if parts.All >= partsForReaders || leftOver || w.rushed && w.ongoing {
			c.crowding.note(parts.Table, writing{inserts: partsForReaders, rushed: w.rushed})
		}
	}
	return errors.Join(failures...)
}

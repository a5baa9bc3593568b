package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
)

// maxArrivals bounds a journal. Past it, the older half is summed up in pairs, which may say too much but never too little.
const maxArrivals = 512

// journal is a table's batches since the cache first served it. The ledger itself forgets them within minutes.
type journal struct {
	mu sync.Mutex
	// arrivals are in order, and hold every batch below next. Views share the list, so it is only appended to or replaced.
	arrivals []catalog.Arrival
	next     int64
	readAt   time.Time
}

// follow brings a table's journal up to date.
func (c *Cache) follow(ctx context.Context, tableID int64, now time.Time) (catalog.Standing, []catalog.Arrival, error) {
	known, _ := c.journals.LoadOrStore(tableID, &journal{})
	j := known.(*journal)
	j.mu.Lock()
	defer j.mu.Unlock()
	standing, err := c.catalog.Standing(ctx, tableID)
	if err != nil {
		return standing, nil, err
	}
	age := now.Sub(j.readAt)
	if j.readAt.IsZero() {
		j.next, age = standing.Watermark, 0 // no entry is older than this
	}
	if j.next < standing.Next {
		arrivals, err := c.catalog.Arrivals(ctx, tableID, catalog.Range{From: j.next, To: standing.Next}, age)
		if err != nil {
			return standing, nil, err
		}
		j.arrivals = condensed(append(j.arrivals, arrivals...))
	}
	j.next, j.readAt = standing.Next, now
	return standing, j.arrivals, nil
}

func condensed(arrivals []catalog.Arrival) []catalog.Arrival {
	for len(arrivals) > maxArrivals {
		var pairs []catalog.Arrival
		for pair := range slices.Chunk(arrivals[:len(arrivals)/2], 2) {
			last := pair[len(pair)-1]
			pairs = append(pairs, catalog.Arrival{End: last.End, Times: pair[0].Times.With(last.Times)})
		}
		arrivals = append(pairs, arrivals[len(arrivals)/2:]...)
	}
	return arrivals
}

// Follow reads the ledger for the tables that have been served, so that their answers outlast a time in which nobody asks.
func (c *Cache) Follow(ctx context.Context, now time.Time) (err error) {
	if c == nil {
		return nil
	}
	for id := range c.journals.Range {
		if _, _, err = c.follow(ctx, id.(int64), now); fault.Is(err, fault.NotFound) {
			c.journals.Delete(id)
		} else if err != nil {
			return err
		}
	}
	return nil
}

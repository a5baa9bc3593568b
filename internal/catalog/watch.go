package catalog

import "slices"

// watcher is told of the batches of some tables.
type watcher struct {
	tableIDs []int64
	closed   chan struct{}
}

// Watch signals that this process has closed a batch of one of the tables, since the signal was last taken.
// A watermark moves in other ways too, so this spares a reader only the wait until its next look.
func (c *Catalog) Watch(tableIDs []int64) (closed <-chan struct{}, stop func()) {
	w := &watcher{tableIDs, make(chan struct{}, 1)}
	c.watchers.Store(w, nil)
	return w.closed, func() { c.watchers.Delete(w) }
}

func (c *Catalog) announce(tableID int64) {
	for key := range c.watchers.Range {
		if w := key.(*watcher); slices.Contains(w.tableIDs, tableID) {
			select {
			case w.closed <- struct{}{}:
			default:
			}
		}
	}
}

package ingest

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/catalog"
)

const (
	// batchBytes bounds what is gathered into one insert.
	batchBytes = 2 * chunkBytes
	// worthOwnInsert is the size from which waiting lines do not queue behind a running insert.
	// Smaller ones do, so that many small senders do not make many small parts.
	worthOwnInsert = 256 << 10
	insertTimeout  = 2 * time.Minute
)

// writer is the one way into a table. Chunks that arrive during an insert share the next,
// and a chunk that finds the writer idle goes at once.
type writer struct {
	tableID int64
	catalog *catalog.Catalog
	log     *slog.Logger
	now     func() time.Time
	working *sync.WaitGroup

	mu           sync.Mutex
	waiting      []*chunk
	waitingBytes int
	inserts      int
	// busyUntil is as long after the last insert's end as that insert took.
	busyUntil time.Time
	// opening is set while a batch gets its ids. One does at a time, so ids follow the order of arrival.
	opening bool

	// These belong to whoever is opening.
	promoter    promoter
	lastArrival int64
}

// submit queues a chunk. Its done channel gets the outcome, after which the writer no longer touches it.
func (w *writer) submit(c *chunk) {
	c.done = make(chan error, 1)
	w.then(func() { w.waiting, w.waitingBytes = append(w.waiting, c), w.waitingBytes+c.size() })
}

// then changes the writer's state, and starts an insert if that has made one due.
func (w *writer) then(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	room := w.inserts == 0 || w.waitingBytes >= worthOwnInsert && w.inserts < max(2, runtime.GOMAXPROCS(0))
	if len(w.waiting) == 0 || w.opening || !room {
		return
	}
	taken, size, days := 1, w.waiting[0].size(), w.waiting[0].days
	for _, next := range w.waiting[1:] {
		if size+next.size() > batchBytes || days+next.days > maxInsertDays {
			break
		}
		taken, size, days = taken+1, size+next.size(), days+next.days
	}
	chunks := w.waiting[:taken:taken]
	w.waiting, w.waitingBytes = append([]*chunk(nil), w.waiting[taken:]...), w.waitingBytes-size
	rushed := w.inserts > 0 || size >= worthOwnInsert && time.Now().Before(w.busyUntil)
	w.opening, w.inserts = true, w.inserts+1
	w.working.Go(func() { w.write(chunks, rushed) })
}

// write belongs to no request: one sender who leaves must not fail the others.
func (w *writer) write(chunks []*chunk, rushed bool) {
	ctx, cancel := context.WithTimeout(context.Background(), insertTimeout)
	defer cancel()
	started := time.Now()
	defer w.then(func() { w.inserts, w.busyUntil = w.inserts-1, time.Now().Add(time.Since(started)) })
	answer := func(err error) {
		for _, c := range chunks {
			c.done <- err
		}
	}
	pending, err := w.open(ctx, chunks, rushed)
	w.then(func() { w.opening = false })
	if err != nil {
		answer(err)
		return
	}
	pending.Insert(ctx, answer)
}

func (w *writer) open(ctx context.Context, chunks []*chunk, rushed bool) (*catalog.Pending, error) {
	table, err := w.catalog.Table(ctx, w.tableID)
	if err != nil {
		return nil, err
	}
	now := w.now()
	if due, idle := w.promoter.observe(table.Current(), chunks); len(due) > 0 && table.Current().CanPromote(now) {
		if err := w.catalog.Promote(ctx, w.tableID, due, idle, now); err != nil {
			w.log.Warn("frequent fields stay in their maps for now", "table", table.Name, "err", err)
			w.promoter = promoter{}
		}
		if table, err = w.catalog.Table(ctx, w.tableID); err != nil {
			return nil, err
		}
	}
	now = w.now()
	w.lastArrival = max(w.lastArrival, now.UnixNano()) // a clock that steps back must not reorder a file
	batch := block{table, chunks}.batch(w.lastArrival)
	batch.Rushed = rushed
	return w.catalog.Open(ctx, table, batch, now)
}

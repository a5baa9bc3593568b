package gateway

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/fault"
)

// openQueries are those that have begun and not ended.
type openQueries struct {
	mu     sync.Mutex
	lastID int64
	byID   map[int64]*Query
	byUser map[int64]int
}

func newOpenQueries() *openQueries {
	// A page from before a restart must not stop a query from after it.
	return &openQueries{lastID: time.Now().UnixMicro(), byID: map[int64]*Query{}, byUser: map[int64]int{}}
}

func (o *openQueries) add(q *Query) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lastID++
	q.id, o.byID[o.lastID] = o.lastID, q
	o.count(q, 1)
}

func (o *openQueries) remove(q *Query) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byID[q.id] != nil {
		delete(o.byID, q.id)
		o.count(q, -1)
	}
}

// count leaves out what a user does not send themselves.
func (o *openQueries) count(q *Query, change int) {
	if user := q.ask.Who.UserID(); q.ask.Kind != Following && q.origin != Warming {
		if o.byUser[user] += change; o.byUser[user] == 0 {
			delete(o.byUser, user)
		}
	}
}

func (o *openQueries) hasOthers(q *Query) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.byUser[q.ask.Who.UserID()] > 1
}

// Active is a query that has asked for the engine, and has not ended.
type Active struct {
	ID int64
	Record
	// Waiting says that none of its statements has a turn just now.
	Waiting bool
}

// Active lists those queries, the oldest first.
func (g *Gateway) Active() (active []Active) {
	g.open.mu.Lock()
	open := slices.Collect(maps.Values(g.open.byID))
	g.open.mu.Unlock()
	for _, q := range open {
		if q.statements.Load() > 0 {
			active = append(active, Active{ID: q.id, Record: q.soFar(), Waiting: !g.queue.isRunning(q)})
		}
	}
	slices.SortFunc(active, func(a, b Active) int { return cmp.Compare(a.ID, b.ID) })
	return active
}

// Stop ends an active query, if it has not ended by itself. Its caller is told by whom.
func (g *Gateway) Stop(id int64, by string) {
	g.open.mu.Lock()
	q := g.open.byID[id]
	g.open.mu.Unlock()
	if q != nil {
		q.stop(refuse(Stopped, fault.Conflict, "The query was stopped by %s. Narrow the time range or add a filter before you run it again.", by))
	}
}

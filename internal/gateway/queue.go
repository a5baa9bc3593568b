package gateway

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// maxWait is how long a statement waits for its turn.
	maxWait = 30 * time.Second
	// maxWaiting bounds the statements that one flow has in the queue. The queue as a whole has no bound that a flow could fill.
	maxWaiting = 500
	// overdue is the wait after which origins count the same, so that people's searches cannot starve the others.
	overdue = 2 * time.Second
)

// queue decides which statement the engine gets next. The engine's own memory cap is soft, so their number is bounded here.
type queue struct {
	processors int
	// places is how many statements may run. Alerts have as many again, for themselves.
	places int

	mu    sync.Mutex
	usage usage
	// waiting are the flows that have statements in the queue.
	waiting []*flow
	// running counts statements, by rank.
	running [ranks]int
	// queries counts those that have a statement running, for each holder with a limit on that.
	queries map[holder]int64
}

// turn is a statement's place.
type turn struct {
	query *Query
	flow  *flow
	asked time.Time
	// given is closed once the rest is set.
	given chan struct{}
	pace  pace
	// from is the usage's clock when the statement began.
	from time.Duration
	// counted are the limits of concurrency that the query had when it asked.
	counted []bound
}

func newQueue(processors int) *queue {
	return &queue{processors: processors, places: min(max(8, 2*processors), 48), usage: newUsage(), queries: map[holder]int64{}}
}

// await returns once a statement of the query may run. The caller must then leave.
func (u *queue) await(ctx context.Context, q *Query) (*turn, error) {
	t, err := u.join(q)
	if err != nil {
		return nil, err
	}
	select {
	case <-t.given:
		return t, nil
	case <-ctx.Done():
	case <-time.After(maxWait):
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if !slices.Contains(t.flow.waiting, t) {
		return t, nil
	}
	u.remove(t)
	if limit, full := u.fullFor(t); full && ctx.Err() == nil {
		return nil, refuse(OverConcurrency, fault.Busy, "The query waited %s behind the limit of %s at a time for %s. Stop one on the Queries page, or try again later.",
			maxWait, english.Plural(int(limit.value), "query", "queries"), limit.whose)
	}
	return nil, cmp.Or(ctx.Err(), error(refuse(Crowded, fault.Busy, "Too many queries are running, and this one got no turn in %s. Try again in a moment.", maxWait)))
}

func (u *queue) join(q *Query) (*turn, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	t := &turn{query: q, flow: u.usage.flowOf(q, now), asked: now, given: make(chan struct{}), counted: q.bounds.concurrent}
	if len(t.flow.waiting) >= maxWaiting {
		return nil, refuse(Crowded, fault.Limited, "You have %d reads waiting for a turn, which is the limit. Wait for their answers before you send more.", maxWaiting)
	}
	if t.flow.waiting = append(t.flow.waiting, t); len(t.flow.waiting) == 1 {
		u.waiting = append(u.waiting, t.flow)
	}
	u.dispatch(now)
	return t, nil
}

func (u *queue) leave(t *turn) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := time.Now()
	u.usage.finish(t, now)
	u.count(t, -1)
	u.dispatch(now)
}

func (u *queue) remove(t *turn) {
	if t.flow.waiting = slices.DeleteFunc(t.flow.waiting, func(other *turn) bool { return other == t }); len(t.flow.waiting) == 0 {
		u.waiting = slices.DeleteFunc(u.waiting, func(other *flow) bool { return other == t.flow })
	}
}

// count notes that a statement begins (1) or ends (-1).
func (u *queue) count(t *turn, change int) {
	u.running[t.flow.rank] += change
	before := t.query.running
	if t.query.running += change; before > 0 && t.query.running > 0 {
		return
	}
	for _, limit := range t.counted {
		if u.queries[limit.holder] += int64(change); u.queries[limit.holder] == 0 {
			delete(u.queries, limit.holder)
		}
	}
}

// dispatch starts all the statements that may: by rank, and within a rank first for whoever has had least of the engine.
func (u *queue) dispatch(now time.Time) {
	for {
		var next *turn
		for _, f := range u.waiting {
			if t := u.ready(f, now); t != nil && (next == nil || u.before(t, next, now)) {
				next = t
			}
		}
		if next == nil {
			return
		}
		u.remove(next)
		next.pace = u.paceOf(next.flow, now)
		u.usage.start(next, now)
		u.count(next, 1)
		close(next.given)
	}
}

func (u *queue) before(a, b *turn, now time.Time) bool {
	rankOf := func(t *turn) rank {
		if now.Sub(t.asked) >= overdue {
			return min(t.flow.rank, people)
		}
		return t.flow.rank
	}
	return cmp.Or(cmp.Compare(rankOf(a), rankOf(b)), cmp.Compare(u.usage.of(a.flow, now), u.usage.of(b.flow, now)), a.asked.Compare(b.asked)) < 0
}

// ready is the flow's first statement that may run now, if any.
func (u *queue) ready(f *flow, now time.Time) *turn {
	if !u.hasPlaceFor(f, now) {
		return nil
	}
	for _, t := range f.waiting {
		if _, full := u.fullFor(t); !full {
			return t
		}
	}
	return nil
}

func (u *queue) hasPlaceFor(f *flow, now time.Time) bool {
	if f.rank == alerts {
		return u.running[alerts] < u.places
	}
	patient := u.running[pages] + u.running[spare]
	if u.running[people]+patient >= u.places || f.rank != people && patient >= u.places/2 {
		return false
	}
	// A quarter of the places is beyond the reach of any one person, whatever they run.
	return f.owner.running < u.places-u.places/4 && len(f.running) < u.paceOf(f, now).statements
}

func (u *queue) fullFor(t *turn) (bound, bool) {
	for _, limit := range t.counted {
		if t.query.running == 0 && u.queries[limit.holder] >= limit.value {
			return limit, true
		}
	}
	return bound{}, false
}

func (u *queue) isRunning(q *Query) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return q.running > 0
}

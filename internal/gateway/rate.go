package gateway

import (
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/time/rate"

	"github.com/logbay/logbay/internal/fault"
)

// burstWait is how long a query that comes too soon waits, if its caller has others open.
const burstWait = time.Second

// rates holds a bucket for each holder that has a limit of queries a second.
type rates struct {
	mu      sync.Mutex
	buckets map[holder]*rate.Limiter
}

func newRates() *rates { return &rates{buckets: map[holder]*rate.Limiter{}} }

// reserve takes a place in every bucket, unless the wait for one would be too long. It names the limit that it waits for.
func (r *rates) reserve(limits []bound, now time.Time, patience time.Duration) (wait time.Duration, slowest bound) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var places []*rate.Reservation
	for _, limit := range limits {
		bucket := r.buckets[limit.holder]
		if bucket == nil || bucket.Burst() != int(limit.value) {
			bucket = rate.NewLimiter(rate.Limit(limit.value), int(limit.value))
			r.buckets[limit.holder] = bucket
		}
		place := bucket.ReserveN(now, 1)
		if places = append(places, place); place.DelayFrom(now) > wait {
			wait, slowest = place.DelayFrom(now), limit
		}
	}
	if wait > patience {
		for _, place := range places {
			place.CancelAt(now)
		}
	}
	return wait, slowest
}

// pace slows a caller down to their rate. Only one who sends several queries at a time is refused.
func (q *Query) pace() error {
	if len(q.bounds.perSecond) == 0 || q.ask.Kind == Following {
		return nil
	}
	patience := time.Duration(1<<63 - 1)
	if (q.origin == Person || q.origin == Dashboard) && q.gateway.open.hasOthers(q) {
		patience = burstWait
	}
	wait, limit := q.gateway.rates.reserve(q.bounds.perSecond, time.Now(), patience)
	if wait > patience {
		refused := refuse(OverRate, fault.Limited, "That is over %s a second, the limit for %s. Send one query at a time, which is never refused for this.",
			english.Plural(int(limit.value), "query", "queries"), limit.whose)
		refused.RetryAfter = wait
		return refused
	}
	q.waited.Add(int64(wait))
	select {
	case <-time.After(wait):
		return nil
	case <-q.ctx.Done():
		return q.ctx.Err()
	}
}

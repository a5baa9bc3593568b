package gateway

import (
	"cmp"
	"context"
	"time"
)

// After a run that many shared, the next lets a crowd gather: it begins so long later for each of them but the first.
// A caller who is alone never waits.
const gatheringPerSharer, longestGathering = 25 * time.Millisecond, 125 * time.Millisecond

// runQueue is where identical requests meet. One run goes at a time, and all who come meanwhile share the next.
// Joining the one under way would hide the lines that were acknowledged after it began.
type runQueue struct {
	turn    chan struct{}
	next    *sharedRun
	callers int
	// notBefore belongs to whoever has the turn.
	notBefore time.Time
}

type sharedRun struct {
	// done is closed once answer is set, or has stayed nil because the run failed.
	done    chan struct{}
	answer  any
	waiting int
	cancel  context.CancelFunc
}

// Share returns the answer of a run that begins after this call, and reports whether it was another caller's.
// Each key stands for one question under one Reach. A run lasts for as long as anyone waits for it.
// Its failure may be a matter of its own caller's limits, so the others then run for themselves.
func Share[T any](ctx context.Context, c *Cache, key string, run func(context.Context) (T, error)) (answer T, shared bool, err error) {
	queue, next, leave := c.join(ctx, digestOf(key))
	defer leave()
	select {
	case <-ctx.Done():
		return answer, false, ctx.Err()
	case <-next.done:
	case queue.turn <- struct{}{}:
		if running, mine := c.claim(ctx, queue, next); mine {
			defer func() {
				next.cancel()
				close(next.done)
				<-queue.turn
			}()
			if answer, err = run(running); err == nil {
				next.answer = answer
			}
			return answer, false, cmp.Or(ctx.Err(), err)
		}
		<-queue.turn
	}
	if answer, shared = next.answer.(T); !shared {
		answer, err = run(ctx)
	}
	return answer, shared, err
}

// join adds a caller to the next run of a key. The caller waits for that until ctx ends.
func (c *Cache) join(ctx context.Context, key digest) (queue *runQueue, next *sharedRun, leave func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if queue = c.queues[key]; queue == nil {
		queue = &runQueue{turn: make(chan struct{}, 1)}
		c.queues[key] = queue
	}
	if queue.next == nil {
		queue.next = &sharedRun{done: make(chan struct{})}
	}
	next = queue.next
	queue.callers, next.waiting = queue.callers+1, next.waiting+1
	stop := context.AfterFunc(ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if next.waiting--; next.waiting == 0 && next.cancel != nil {
			next.cancel()
		}
	})
	return queue, next, func() {
		stop()
		c.mu.Lock()
		defer c.mu.Unlock()
		if queue.callers--; queue.callers == 0 {
			delete(c.queues, key)
		}
	}
}

// claim starts a run for the caller who has the turn, unless another has made that run already.
func (c *Cache) claim(ctx context.Context, queue *runQueue, next *sharedRun) (running context.Context, mine bool) {
	select {
	case <-next.done:
		return nil, false
	default:
	}
	time.Sleep(time.Until(queue.notBefore))
	c.mu.Lock()
	defer c.mu.Unlock()
	queue.next, queue.notBefore = nil, time.Now().Add(min(time.Duration(next.waiting-1)*gatheringPerSharer, longestGathering))
	if running, next.cancel = context.WithCancel(context.WithoutCancel(ctx)); next.waiting == 0 {
		next.cancel()
	}
	return running, true
}

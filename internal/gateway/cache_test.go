package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/catalog"
)

// sharers are callers of Share with one key. Each run returns its number, once it is released with its outcome.
type sharers struct {
	cache   *Cache
	release chan error
	mu      sync.Mutex
	runs    int
	got     []string
}

func newSharers() *sharers { return &sharers{cache: NewCache(nil, 1<<20), release: make(chan error)} }

func (s *sharers) ask(ctx context.Context) {
	go func() {
		number, shared, err := Share(ctx, s.cache, "key", func(ctx context.Context) (int, error) {
			s.mu.Lock()
			s.runs++
			number := s.runs
			s.mu.Unlock()
			select {
			case err := <-s.release:
				return number, err
			case <-ctx.Done():
				return number, ctx.Err()
			}
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		s.got = append(s.got, fmt.Sprint(number, shared, err))
	}()
	synctest.Wait()
}

func (s *sharers) finish(outcomes ...error) {
	for _, outcome := range outcomes {
		s.release <- outcome
		synctest.Wait()
	}
}

func TestThoseWhoAskDuringARunShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSharers()
		for range 4 {
			s.ask(t.Context())
		}
		s.finish(nil, nil)
		assert.ElementsMatch(t, []string{"1 false <nil>", "2 false <nil>", "2 true <nil>", "2 true <nil>"}, s.got)
		assert.Empty(t, s.cache.queues)
	})
}

func TestOnlyACrowdWaitsToGather(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSharers(), time.Now()
		for range 20 {
			s.ask(t.Context())
		}
		s.finish(nil)
		s.ask(t.Context())
		s.finish(nil)
		assert.Zero(t, time.Since(start))
		s.finish(nil)
		assert.Equal(t, longestGathering, time.Since(start))
	})
}

func TestARunLastsWhileAnyoneWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSharers()
		alone, leaveAlone := context.WithCancel(t.Context())
		leader, leave := context.WithCancel(t.Context())
		s.ask(alone)
		s.ask(leader)
		s.ask(t.Context())
		leaveAlone()
		synctest.Wait()
		leave()
		synctest.Wait()
		s.finish(nil)
		assert.ElementsMatch(t, []string{"1 false context canceled", "2 false context canceled", "2 true <nil>"}, s.got)
	})
}

func TestAFailureIsNotShared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSharers()
		for range 3 {
			s.ask(t.Context())
		}
		s.finish(nil, errors.New("over a limit"), nil)
		assert.ElementsMatch(t, []string{"1 false <nil>", "2 false over a limit", "3 false <nil>"}, s.got)
	})
}

func TestTheCacheKeepsToItsMemory(t *testing.T) {
	const bound = 160_000
	cache := NewCache(nil, bound)
	view := &View{cache: cache}
	for i := range 100 {
		Recall[int](view, "often").Keep(i, 4000-entryBytes)
		Recall[int](view, fmt.Sprint(i)).Keep(i, 4000-entryBytes)
	}
	Recall[int](view, "huge").Keep(1, bound/2)
	assert.Equal(t, bound, cache.bytes)
	for key, kept := range map[string]bool{"often": true, "99": true, "61": true, "60": false, "huge": false} {
		assert.Equal(t, kept, Recall[int](view, key).Found, key)
	}
	assert.NoError(t, cache.Forget(t.Context(), 1))
	assert.Zero(t, cache.bytes)
}

func TestACondensedJournalHidesNoBatch(t *testing.T) {
	var all, kept []catalog.Arrival
	for i := range int64(5 * maxArrivals) {
		all = append(all, catalog.Arrival{End: i + 1, Times: catalog.Range{From: i * 7919 % 1000, To: i*7919%1000 + 1}})
		kept = condensed(append(kept, all[i]))
	}
	assert.LessOrEqual(t, len(kept), maxArrivals)
	for _, batch := range all {
		for kept[0].End < batch.End {
			kept = kept[1:]
		}
		assert.Equal(t, batch.Times, batch.Times.Within(kept[0].Times))
	}
}

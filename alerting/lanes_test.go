package alerting

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// The clock in a bubble is not the machine's, so these times are exact.
func TestSlowRulesDelayNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLanes()
		taking := func(length time.Duration) func(context.Context) error {
			return func(ctx context.Context) error {
				select {
				case <-ctx.Done():
					return ctx.Err()
				case <-time.After(length):
					return nil
				}
			}
		}
		// waitBeside is how long a quick rule waits beside so many that each take a minute.
		waitBeside := func(slowRules int64) time.Duration {
			var running sync.WaitGroup
			defer running.Wait()
			for id := range slowRules {
				running.Go(func() { assert.NoError(t, l.run(t.Context(), id, taking(time.Minute))) })
			}
			synctest.Wait()
			started := time.Now()
			assert.NoError(t, l.run(t.Context(), -1, taking(0)))
			return time.Since(started)
		}
		assert.Equal(t, quickTime, waitBeside(quickSlots()), "rules that turn slow are found out")
		waitBeside(10)
		assert.Zero(t, waitBeside(10))
	})
}

package alerting

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	slowSlots = 2
	// quickTime is the longest that a rule may hold a slot of the quick lane.
	quickTime = time.Second
)

// lanes bound how many rules are evaluated at once, and keep the slow ones out of the way of the others.
type lanes struct {
	quick, slow *semaphore.Weighted
	// wasSlow holds the ids of the rules that last took long.
	wasSlow sync.Map
}

// quickSlots keeps the quick lane to half of the processors. Rules never rest, and the engine merges only on idle ones:
// if rules took them all, parts would pile up and make every rule slower still.
func quickSlots() int64 { return min(2, max(1, int64(runtime.GOMAXPROCS(0))/2)) }

func newLanes() *lanes {
	return &lanes{quick: semaphore.NewWeighted(quickSlots()), slow: semaphore.NewWeighted(slowSlots)}
}

// run does a rule's work in the quick lane and, if that runs out of time, again in the slow one.
func (l *lanes) run(ctx context.Context, ruleID int64, work func(context.Context) error) error {
	if _, slow := l.wasSlow.Load(ruleID); !slow {
		if cutShort, err := l.runQuick(ctx, work); !cutShort {
			return err
		}
		l.wasSlow.Store(ruleID, true)
	}
	if err := l.slow.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.slow.Release(1)
	started := time.Now()
	err := work(ctx)
	if time.Since(started) < quickTime/2 {
		l.wasSlow.Delete(ruleID)
	}
	return err
}

func (l *lanes) runQuick(ctx context.Context, work func(context.Context) error) (cutShort bool, err error) {
	if err := l.quick.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer l.quick.Release(1)
	// Cancelled and not given a deadline, which the driver would turn into a limit of its own.
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer time.AfterFunc(quickTime, cancel).Stop()
	err = work(limited)
	return err != nil && limited.Err() != nil, err
}

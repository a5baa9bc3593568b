package search

import (
	"context"
	"errors"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
)

// widening bounds a question that would cost too much to ask of a whole range.
type widening struct {
	// lines is the size of the first part, which is given the time that it needs.
	lines float64
	// budget is the time after which no larger part is waited for. While nothing is found, there is extra on top.
	budget, extra time.Duration
	oldestFirst   bool
}

// catch is how much an answer holds.
type catch uint8

const (
	caughtNothing catch = iota
	caughtSome
	caughtEnough
)

// catchOf rates a number of things, of which so many would be enough.
func catchOf[N int | uint64](n, enough N) catch {
	if n >= enough {
		return caughtEnough
	}
	return catch(min(n, 1))
}

// widened is an answer, and the part of the range that it is for.
type widened[T any] struct {
	answer  T
	covered catalog.Range
	partial bool
}

type question[T any] func(context.Context, query.Selection) (T, catch, error)

// widen asks about ever larger parts of a selection, from its newest end, until the answer is enough,
// the part is the whole, or the time is spent. Each part is sized by how fast the last one went.
func widen[T any](ctx context.Context, selection query.Selection, limits widening, ask question[T]) (widened[T], error) {
	const mostGrowth, leastGrowth = 16, 1.5
	whole := newWalk(selection, query.Page{OldestFirst: limits.oldestFirst})
	result := widened[T]{partial: !whole.remaining.Empty()}
	began, quickest := time.Now(), time.Hour
	for lines, left := limits.lines, time.Hour; result.partial; {
		part, started := whole.slice(lines), time.Now()
		answer, caught, err := ask.within(ctx, left, selection.Within(part))
		if errors.Is(err, context.DeadlineExceeded) || fault.Is(err, fault.TooCostly) {
			break
		} else if err != nil {
			return result, err
		}
		result = widened[T]{answer, part, part != whole.remaining}
		if left = limits.budget - time.Since(began); caught == caughtNothing {
			left += limits.extra
		}
		// Most of what a small part costs is the start of a statement, which does not grow with it.
		took := time.Since(started)
		quickest = min(quickest, took)
		fixed := min(float64(quickest), 0.7*float64(took))
		growth := min(mostGrowth, (0.8*float64(left)-fixed)/(float64(took)-fixed))
		if caught == caughtEnough || growth < leastGrowth {
			break
		}
		lines *= growth
	}
	return result, nil
}

func (ask question[T]) within(ctx context.Context, limit time.Duration, part query.Selection) (T, catch, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, caught, err := ask(ctx, part)
	// The driver may see the deadline on its socket before the context does.
	if end, _ := ctx.Deadline(); err != nil && !time.Now().Before(end) {
		err = context.DeadlineExceeded
	}
	return answer, caught, err
}

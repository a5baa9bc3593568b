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
	// budget is the time after which no larger part is waited for.
	budget      time.Duration
	oldestFirst bool
}

// widened is an answer, and the part of the range that it is for.
type widened[T any] struct {
	answer  T
	covered catalog.Range
	partial bool
}

// widen asks about ever larger parts of a selection, from its newest end, until the answer is enough,
// the part is the whole, or the time is spent. Each part is sized by how fast the last one went.
func widen[T any](ctx context.Context, selection query.Selection, limits widening,
	ask func(context.Context, query.Selection) (answer T, enough bool, err error),
) (widened[T], error) {
	const mostGrowth, leastGrowth = 16, 1.5
	whole := newWalk(selection, query.Page{OldestFirst: limits.oldestFirst})
	result := widened[T]{partial: !whole.remaining.Empty()}
	deadline := time.Now().Add(limits.budget)
	hurried, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for lines, within := limits.lines, ctx; result.partial; within = hurried {
		part, started := whole.slice(lines), time.Now()
		answer, enough, err := ask(within, selection.Within(part))
		if err != nil {
			// The driver may see the deadline on its socket before the context does.
			end, limited := within.Deadline()
			if limited && !time.Now().Before(end) || errors.Is(err, context.DeadlineExceeded) || fault.Is(err, fault.TooCostly) {
				err = nil
			}
			return result, err
		}
		result = widened[T]{answer, part, part != whole.remaining}
		growth := min(mostGrowth, 0.8*float64(time.Until(deadline))/float64(time.Since(started)))
		if enough || growth < leastGrowth {
			break
		}
		lines *= growth
	}
	return result, nil
}

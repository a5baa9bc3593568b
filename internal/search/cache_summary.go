package search

import (
	"context"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
)

// A summary leaves out one part in so many at each end of its range: the start slides on, and lines still arrive at the end.
const summaryMargin = 100

// middle is the Summary of most of a range. The zero one only marks a question as having been asked.
type middle struct {
	span    catalog.Range
	summary query.Summary
}

// aggregateStaged keeps a summary of the middle of a range, and then reads only the lines on both sides of it.
// A summary costs a statement more, so a question gets one only if it is likely to come again.
func (r *reading) aggregateStaged(ctx context.Context, selection query.Selection, span catalog.Range, aggregation query.Aggregation) ([]query.Group, error) {
	staged := selection.Stage(aggregation)
	slot := gateway.Recall[middle](r.cache, r.slidingKey(selection, staged.Shape()))
	kept := slot.Value
	margin := (span.To - span.From) / summaryMargin
	tooLarge := !kept.span.Empty() && kept.summary.Size() == 0
	switch {
	case tooLarge, margin <= 0, selection.CountsMinutes(aggregation):
		return run(ctx, r, selection.Aggregate(aggregation))
	case !slot.Found && !r.query.Recurs():
		slot.Keep(middle{}, 0)
		return run(ctx, r, selection.Aggregate(aggregation))
	case slot.Holds(kept.span) && kept.span.Within(span) == kept.span && kept.span.To-kept.span.From >= (summaryMargin-5)*margin:
		slot.Use()
	default:
		kept.span = catalog.Range{From: span.From + margin, To: span.To - margin}
		summaries, err := run(ctx, r, staged.Summarize(kept.span))
		if err != nil {
			return nil, err
		}
		kept.summary = summaries[0]
	}
	if slot.Keep(kept, kept.summary.Size()); kept.summary.Size() == 0 {
		return run(ctx, r, selection.Aggregate(aggregation))
	}
	return run(ctx, r, staged.Finish(kept.summary, catalog.Range{From: span.From, To: kept.span.From}, catalog.Range{From: kept.span.To, To: span.To}))
}

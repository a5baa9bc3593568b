package search

import (
	"context"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// With less than leastCoverage, the preceding range counts as empty.
const leastCoverage = 0.001

// precedingLines are those of the range of the same length that ends where the reading's starts.
type precedingLines struct {
	sample
	span catalog.Range
	// coverage is the time that the tables had lines for then, as a share of that in the reading's range.
	coverage float64
}

// preceding returns nil if the tables had no lines at all then, since everything would be new.
func (r *reading) preceding(ctx context.Context) (*precedingLines, error) {
	now := r.criteria.Range
	if now.From <= 0 {
		return nil, nil
	}
	span := catalog.Range{From: max(0, now.From-(now.To-now.From)), To: now.From}
	held := r.span()
	covered := func(part catalog.Range) float64 {
		part = part.Within(catalog.Range{From: held.Oldest.UnixNano(), To: held.Newest.UnixNano() + 1})
		return float64(max(0, part.To-part.From))
	}
	if held.Oldest.IsZero() || covered(now) == 0 || covered(span) < leastCoverage*covered(now) {
		return nil, nil
	}
	drawn, err := r.allOrSample(ctx, wholePatterns/2, sampling{size: patternSample / 2, onlyCore: true, change: func(c *query.Criteria) { c.Range = span }})
	if err == nil && drawn.total == 0 {
		var lines uint64
		if lines, err = r.countWhere(ctx, span, syntax.All{}); lines == 0 {
			return nil, err
		}
	}
	return &precedingLines{drawn, span, covered(span) / covered(now)}, err
}

func (r *reading) countWhere(ctx context.Context, span catalog.Range, filter syntax.Node) (uint64, error) {
	selection, err := r.reselect(func(c *query.Criteria) { c.Range, c.Filter = span, filter })
	if err != nil {
		return 0, err
	}
	return r.count(ctx, selection)
}

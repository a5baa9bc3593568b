package search

import (
	"context"
	"slices"

	"github.com/logbay/logbay/internal/query"
)

// allOrSample is every line if there are at most so many and they fit in one answer, and else a sample.
func (r *reading) allOrSample(ctx context.Context, most int, want sampling) (sample, error) {
	selection := r.selection
	if want.change != nil {
		var err error
		if selection, err = r.reselect(want.change); err != nil {
			return sample{}, err
		}
	}
	if selection.Extent().Lines > float64(most) {
		if drawn, err := r.sample(ctx, want); err != nil || drawn.complete() || drawn.total > uint64(most) {
			return drawn, err
		}
	}
	lines, err := run(ctx, r, selection.Rows(query.Page{Limit: most + 1, OnlyCore: want.onlyCore}))
	if tooMuch(err) || len(lines) > most {
		return r.sample(ctx, want)
	}
	return sample{rows: r.rows(lines), weights: slices.Repeat([]float64{1}, len(lines)), total: uint64(len(lines))}, err
}

func (s sample) messages() []string {
	messages := make([]string, len(s.rows))
	for i, row := range s.rows {
		messages[i] = row.Message
	}
	return messages
}

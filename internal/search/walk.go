package search

import (
	"context"
	"errors"
	"slices"
	"sort"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

const (
	// firstSliceLines can be filtered in about the time that any statement takes to start.
	firstSliceLines = 600_000
	// heavySliceLines is that for a filter which reads each line's text.
	heavySliceLines = 100_000
	// leastSliceLines is what the engine reads at the least.
	leastSliceLines = 8192
	sliceGrowth     = 8
	// maxPageBytes ends a page of very large lines. The statement that passes it may bring as much again.
	maxPageBytes = gateway.MaxResultBytes / 2
)

// walk reads lines in time slices, outward from the start of a page, each sized by what the last one held.
// So nothing sorts its whole range, whatever the table's sort key.
type walk struct {
	selection query.Selection
	page      query.Page
	// remaining is the time that has not been read yet, and next the slice of it to read first.
	remaining, next catalog.Range
	// aim is how many matches a slice should hold, as a multiple of those that are asked for.
	aim float64
}

func newWalk(selection query.Selection, page query.Page) *walk {
	// A slice that holds too much costs a page less than a further statement does.
	w := &walk{selection: selection, page: page, remaining: selection.Extent().Range, aim: sliceGrowth}
	if page.After != nil {
		w.continueAfter(*page.After)
	}
	lines := float64(firstSliceLines)
	if selection.Unfiltered() {
		lines = float64(max(2*page.Limit, leastSliceLines))
	}
	w.next = w.slice(lines)
	return w
}

func (w *walk) continueAfter(last query.Position) {
	w.page.After = &last
	if w.page.OldestFirst {
		w.remaining.From = max(w.remaining.From, last.Time)
	} else {
		w.remaining.To = min(w.remaining.To, last.Time+1)
	}
}

// slice is the near end of the remaining time that holds about so many lines.
func (w *walk) slice(lines float64) catalog.Range {
	const steps = 1 << 30
	length := w.remaining.To - w.remaining.From
	part := func(step int) catalog.Range {
		if step == steps {
			return w.remaining
		}
		return w.nearEnd(int64(float64(length)*float64(step)/steps) + 1)
	}
	return part(sort.Search(steps, func(step int) bool { return w.linesIn(part(step)) >= lines }))
}

func (w *walk) nearEnd(length int64) catalog.Range {
	if w.page.OldestFirst {
		return w.remaining.Within(catalog.Range{From: w.remaining.From, To: w.remaining.From + length})
	}
	return w.remaining.Within(catalog.Range{From: w.remaining.To - length, To: w.remaining.To})
}

func (w *walk) linesIn(r catalog.Range) float64 { return w.selection.Within(r).Extent().Lines }

// needsGuide reports whether it is worth waiting for the histogram, to learn where the matches are.
func (w *walk) needsGuide() bool {
	return !w.selection.Unfiltered() && (w.next != w.remaining || w.selection.Effort() == query.Heavy && w.linesIn(w.next) > heavySliceLines)
}

// guide skips the buckets without matches at both ends, and starts with just enough of the rest to fill the page.
func (w *walk) guide(buckets []Bucket) {
	buckets = slices.DeleteFunc(slices.Clone(buckets), func(b Bucket) bool { return b.Count == 0 })
	if len(buckets) == 0 {
		w.remaining = catalog.Range{}
		return
	}
	w.remaining = w.remaining.Within(catalog.Range{From: buckets[0].Start.UnixNano(), To: buckets[len(buckets)-1].End.UnixNano()})
	if !w.page.OldestFirst {
		slices.Reverse(buckets)
	}
	w.next = w.remaining
	var matches uint64
	for _, bucket := range buckets {
		if matches += bucket.Count; matches > uint64(w.page.Limit) {
			if w.page.OldestFirst {
				w.next.To = min(w.next.To, bucket.End.UnixNano())
			} else {
				w.next.From = max(w.next.From, bucket.Start.UnixNano())
			}
			return
		}
	}
}

// fill reads the page, and reports whether there may be more. A page of very large lines ends early.
func (w *walk) fill(ctx context.Context, r *reading) (lines []query.Line, more bool, err error) {
	size := 0
	for !w.remaining.Empty() {
		// One more shows whether there is a next page.
		found, err := w.step(ctx, r, max(1, w.page.Limit-len(lines)+1))
		if err != nil {
			return nil, false, err
		}
		for _, line := range found {
			if len(lines) >= w.page.Limit || size > maxPageBytes {
				return lines, true, nil
			}
			lines, size = append(lines, line), size+sizeOf(line.Row)
		}
	}
	return lines, false, nil
}

// step reads up to limit lines of the next slice, and moves past them. If they
// are too large to read at once, it reads none and lowers the page's limit.
func (w *walk) step(ctx context.Context, r *reading, limit int) ([]query.Line, error) {
	page := w.page
	page.Limit = limit
	lines, err := run(ctx, r, w.selection.Within(w.next).Rows(page))
	if tooMuch(err) && limit > 2 {
		w.page.Limit = max(1, limit/4-1)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	covered := w.next
	switch {
	case len(lines) == limit:
		last := lines[len(lines)-1].Position()
		w.continueAfter(last)
		if w.page.OldestFirst {
			covered.To = last.Time + 1
		} else {
			covered.From = last.Time
		}
	case w.page.OldestFirst:
		w.remaining.From = covered.To
	default:
		w.remaining.To = covered.From
	}
	w.remaining = w.selection.Within(w.remaining).Extent().Range
	w.next = w.slice(sliceGrowth * max(w.linesIn(covered), leastSliceLines))
	// The catalog knows only each day's count, so a burst shows in nothing but the lines themselves.
	if len(lines) > 0 {
		length := float64(covered.To-covered.From) * w.aim * float64(limit) / float64(len(lines))
		w.next = w.nearEnd(int64(min(length, float64(w.next.To-w.next.From))) + 1)
	}
	return lines, nil
}

func tooMuch(err error) bool {
	return errors.Is(err, logdb.ErrResultTooLarge) || errors.Is(err, logdb.ErrOutOfMemory)
}

func sizeOf(row record.Row) int {
	size := len(row.Message)
	for _, field := range row.Fields {
		size += len(field.Name) + len(field.Text)
	}
	return size
}

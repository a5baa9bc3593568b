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
	sliceGrowth     = 8
)

// walk reads lines in time slices, outward from the start of a page, each larger than the last.
// So no page sorts its whole range, whatever the table's sort key.
type walk struct {
	reading *reading
	page    query.Page
	// remaining is the time that has not been read yet, and next the slice of it to read first.
	remaining, next catalog.Range

	rows []record.Row
	// more says that there may be lines after rows.
	more bool
}

func newWalk(r *reading, page query.Page) *walk {
	w := &walk{reading: r, page: page, rows: []record.Row{}, remaining: r.selection.Extent().Range}
	if page.After != nil {
		w.continueAfter(*page.After)
	}
	lines := float64(firstSliceLines)
	if r.selection.Unfiltered() {
		lines = float64(max(8*page.Limit, 8192))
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

func (w *walk) linesIn(r catalog.Range) float64 { return w.reading.selection.Within(r).Extent().Lines }

// needsGuide reports whether it is worth waiting for the histogram, to learn where the matches are.
func (w *walk) needsGuide() bool { return !w.reading.selection.Unfiltered() && w.next != w.remaining }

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

// run fills rows. A page of very large lines ends early.
func (w *walk) run(ctx context.Context) error {
	wanted, size := w.page.Limit, 0
	for !w.remaining.Empty() {
		page := w.page
		page.Limit = wanted - len(w.rows) + 1 // one more shows whether there is a next page
		rows, err := run(ctx, w.reading, w.reading.selection.Within(w.next).Rows(page))
		if tooMuch := errors.Is(err, logdb.ErrResultTooLarge) || errors.Is(err, logdb.ErrOutOfMemory); tooMuch && page.Limit > 2 {
			wanted = len(w.rows) + max(1, page.Limit/4-1)
			continue
		}
		if err != nil {
			return err
		}
		for _, row := range rows {
			if w.more = len(w.rows) == wanted || size > gateway.MaxResultBytes; w.more {
				return nil
			}
			w.rows, size = append(w.rows, row), size+sizeOf(row)
		}
		read := w.linesIn(w.next)
		if w.page.OldestFirst {
			w.remaining.From = w.next.To
		} else {
			w.remaining.To = w.next.From
		}
		w.remaining = w.reading.selection.Within(w.remaining).Extent().Range
		w.next = w.slice(sliceGrowth * max(read, 8192))
	}
	return nil
}

func sizeOf(row record.Row) int {
	size := len(row.Message)
	for _, field := range row.Fields {
		size += len(field.Name) + len(field.Text)
	}
	return size
}

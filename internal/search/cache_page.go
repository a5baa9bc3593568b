package search

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

// rowBytes and fieldBytes are about what each takes in memory, beside its text.
const rowBytes, fieldBytes = 160, 64

// listing is the first rows of a range.
type listing struct {
	span catalog.Range
	rows []record.Row
	// whole says that the range has no others.
	whole bool
}

// cachedPage is page, with only those rows read that may differ from the last time's.
func (r *reading) cachedPage(ctx context.Context, page query.Page, withHistogram bool) (Result, error) {
	if r.cache == nil || page.After != nil {
		return r.page(ctx, page, withHistogram)
	}
	span := r.selection.Extent().Range
	slot := gateway.Recall[listing](r.cache, r.slidingKey(r.selection, page, r.namesTables))
	// One row more is kept, to know whether there is a next page once the far end has slid.
	wanted := page.Limit
	page.Limit++
	result, err := r.pageFrom(ctx, slot, span, page, withHistogram)
	if err != nil {
		return Result{}, err
	}
	// Very large lines end a page early. Those are not kept.
	if full := len(result.Rows) == page.Limit; full || result.NextCursor == nil {
		size := 0
		for _, row := range result.Rows {
			size += rowBytes + fieldBytes*len(row.Fields) + sizeOf(row)
		}
		slot.Keep(listing{span, result.Rows, !full}, size)
	}
	if len(result.Rows) > wanted {
		result.Rows = result.Rows[:wanted:wanted]
		result.NextCursor = new(formatCursor(r.position(result.Rows[wanted-1]), page.OldestFirst, r.criteria.Range))
	}
	return result, nil
}

// pageFrom reads the near end of the range, and takes the rest of the page from the cache if that has it.
func (r *reading) pageFrom(ctx context.Context, slot *gateway.Slot[listing], span catalog.Range, page query.Page, withHistogram bool) (Result, error) {
	near, kept, toTheEnd := slot.Value.split(span, slot.Changed, page.OldestFirst)
	if !slot.Found || near == span && !span.Empty() || near.Empty() && !toTheEnd && len(kept) < page.Limit {
		return r.page(ctx, page, withHistogram)
	}
	result := Result{From: r.inZone(r.criteria.Range.From), To: r.inZone(r.criteria.Range.To), Query: r.criteria.Filter, Warnings: r.warnings()}
	work, ctx := errgroup.WithContext(ctx)
	if withHistogram {
		work.Go(func() (err error) {
			result.Histogram, result.Total, err = r.histogram(ctx)
			return err
		})
	}
	work.Go(func() error {
		lines, more, err := newWalk(r.selection.Within(near), page).fill(ctx, r)
		switch {
		case err != nil || more || len(lines) == page.Limit:
			kept = nil
		case toTheEnd || len(lines)+len(kept) >= page.Limit:
			slot.Use()
			kept = kept[:min(len(kept), page.Limit-len(lines))]
		default:
			kept = nil
			lines, more, err = newWalk(r.selection, page).fill(ctx, r)
		}
		if result.Rows = append(r.rows(lines), kept...); more {
			result.NextCursor = new(formatCursor(lines[len(lines)-1].Position(), page.OldestFirst, r.criteria.Range))
		}
		return err
	})
	err := work.Wait()
	result.Stats = r.stats()
	return result, err
}

// split parts a range into its near end, which must be read, and the listing's rows that come next and still hold.
// It reports whether nothing comes after those.
func (l listing) split(span catalog.Range, changed []catalog.Range, oldestFirst bool) (near catalog.Range, rows []record.Row, toTheEnd bool) {
	// Oldest first is newest first in a mirror.
	facing := func(r catalog.Range) catalog.Range {
		if oldestFirst {
			return catalog.Range{From: -r.To, To: -r.From}
		}
		return r
	}
	at := func(row record.Row) catalog.Range { return facing(catalog.Range{From: row.Time, To: row.Time + 1}) }
	known, wanted := facing(l.span), facing(span)
	toTheEnd = known.From <= wanted.From
	if !l.whole && len(l.rows) > 0 {
		known.From = at(l.rows[len(l.rows)-1]).From
		toTheEnd = known.From < wanted.From // rows may share the last one's time
	}
	holding := catalog.Range{From: wanted.From, To: min(known.To, wanted.To)}
	for _, times := range changed {
		if touched := facing(times).Within(known).Within(wanted); !touched.Empty() {
			holding.To = min(holding.To, touched.From)
		}
	}
	rows = slices.DeleteFunc(slices.Clone(l.rows), func(row record.Row) bool { return at(row).Within(holding).Empty() })
	return facing(catalog.Range{From: max(holding.To, wanted.From), To: wanted.To}), rows, toTheEnd
}

func (r *reading) position(row record.Row) query.Position {
	at := max(0, slices.IndexFunc(r.targets, func(target query.Target) bool { return target.Table.Name == row.Table }))
	return query.Position{Time: row.Time, ID: row.ID, TableID: r.targets[at].Table.ID}
}

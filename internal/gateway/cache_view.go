package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// View is the cache as one request sees it: under its Grants, and at one moment of its tables' ledgers.
type View struct {
	cache    *Cache
	targets  []query.Target
	reach    string
	stamp    stamp
	arrivals [][]catalog.Arrival
	// AsOf, if set, lets an answer that is no older than that stand, whatever lines have arrived since.
	AsOf time.Time
	used atomic.Bool
}

// stamp is how the tables stood before an answer was read.
type stamp struct {
	at     time.Time
	tables []catalog.Standing
}

// Reach is the same for callers who read the same lines and fields of the same tables.
func Reach(targets []query.Target) string {
	var reach strings.Builder
	for _, target := range targets {
		fmt.Fprintf(&reach, "(%d", target.Grant.TableID())
		for _, clause := range target.Grant.Clauses() {
			fmt.Fprintf(&reach, " %q%q%q", clause.Domains, syntax.Print(clause.Filter), clause.Hidden)
		}
		reach.WriteByte(')')
	}
	return reach.String()
}

// Open returns a View, or nil if nothing may be reused just now. It renews each target's Table, since what is kept
// through the View must be compiled from a layout that is no older than it.
func (c *Cache) Open(ctx context.Context, targets []query.Target, now time.Time) (*View, error) {
	if c == nil {
		return nil, nil
	}
	v := &View{cache: c, targets: targets, reach: Reach(targets), stamp: stamp{at: now}}
	for i, target := range targets {
		standing, arrivals, err := c.follow(ctx, target.Table.ID, now)
		if err == nil {
			targets[i].Table, err = c.catalog.Table(ctx, target.Table.ID)
		}
		if err != nil {
			return nil, err
		}
		v.stamp.tables, v.arrivals = append(v.stamp.tables, standing), append(v.arrivals, arrivals)
		v.reach += fmt.Sprint(target.Arrival)
	}
	if slices.ContainsFunc(v.stamp.tables, func(table catalog.Standing) bool { return table.Erasing }) {
		return nil, nil
	}
	return v, nil
}

// Used reports whether any part of an answer has come from the View.
func (v *View) Used() bool { return v != nil && v.used.Load() }

// Slot is the place of one answer.
type Slot[T any] struct {
	// Value is what was kept there, if anything was Found.
	Value T
	Found bool
	// Changed holds the timestamps of all lines that may have come or gone since.
	Changed []catalog.Range

	view  *View
	key   digest
	stamp stamp
}

// Recall looks up a key. It must hold all that decides the answer, but for the View's Grants and the stored lines.
// A nil View finds nothing and keeps nothing.
func Recall[T any](v *View, key string) *Slot[T] {
	if v == nil {
		return &Slot[T]{}
	}
	slot := &Slot[T]{view: v, key: digestOf(v.reach + key), stamp: v.stamp}
	kept, _ := v.cache.get(slot.key)
	value, found := kept.value.(T)
	if !found || !slices.EqualFunc(kept.stamp.tables, v.stamp.tables, func(a, b catalog.Standing) bool { return a.Revision == b.Revision }) {
		return slot
	}
	slot.Value, slot.Found = value, true
	recent := !v.AsOf.IsZero() && !kept.stamp.at.Before(v.AsOf)
	if recent {
		slot.stamp = kept.stamp // the batches that are overlooked must still count for the next caller
	}
	for i, target := range v.targets {
		slot.Changed = append(slot.Changed, target.Table.ExpiredBetween(kept.stamp.at, v.stamp.at)...)
		for _, arrival := range slices.Backward(v.arrivals[i]) {
			if recent || arrival.End <= kept.stamp.tables[i].Watermark {
				break
			}
			slot.Changed = append(slot.Changed, arrival.Times)
		}
	}
	return slot
}

// Holds reports whether what was found is still right about a range.
func (s *Slot[T]) Holds(span catalog.Range) bool {
	return s.Found && !slices.ContainsFunc(s.Changed, func(changed catalog.Range) bool { return !changed.Within(span).Empty() })
}

// Use notes that what was found goes into the answer.
func (s *Slot[T]) Use() { s.view.used.Store(true) }

// Keep stores a value of about so many bytes. Each part of it must have been read since the View was opened, or must hold.
func (s *Slot[T]) Keep(value T, bytes int) {
	if s.view != nil {
		s.view.cache.put(s.key, entry{value, bytes, s.stamp})
	}
}

// Remember returns the answer for a key, which depends only on the lines in span. It calls compute unless that is known.
func Remember[T any](v *View, key string, span catalog.Range, compute func() (answer T, bytes int, err error)) (T, error) {
	slot := Recall[T](v, fmt.Sprint(span, key))
	if slot.Holds(span) {
		slot.Use()
		return slot.Value, nil
	}
	answer, bytes, err := compute()
	if err == nil {
		slot.Keep(answer, bytes)
	}
	return answer, err
}

// Recurs reports whether the query is of a kind that is asked again and again.
func (q *Query) Recurs() bool { return q.origin == Dashboard || q.origin == Warming }

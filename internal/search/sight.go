package search

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	maxSights = 500
	// A sight only grows, so this is how names that have expired or been erased leave it.
	sightLifetime = time.Hour
	// Of a table that takes longer than sightBudget to look through, a sight knows the newest part.
	firstSightLines            = 500_000
	sightBudget, sightPatience = 500 * time.Millisecond, 5 * time.Second
)

// inventory says what a table holds, as far as one caller may know.
type inventory interface {
	Knows(field string) bool
	FieldNames() []string
	Describe(field string) (types []string, storage string)
	Span(now time.Time) catalog.Range
}

// sight is a restricted reader's inventory. It comes from the lines that they may see, never from the catalog.
type sight struct {
	types map[string][]string
	span  catalog.Range
	// through is the _id below which the lines have been looked at.
	through int64
	begun   time.Time
	// partial says that some lines were left out, so there may be more fields.
	partial bool
	// unexpired is where the table's retention cuts span off.
	unexpired func(time.Time) catalog.Range
}

func (s sight) Knows(field string) bool {
	return field == record.ID || field == record.Table || s.types[field] != nil
}
func (s sight) FieldNames() []string                     { return slices.Collect(maps.Keys(s.types)) }
func (s sight) Describe(field string) ([]string, string) { return s.types[field], "" }
func (s sight) Span(now time.Time) catalog.Range         { return s.span.Within(s.unexpired(now)) }

func isPartial(table inventory) bool {
	seen, restricted := table.(sight)
	return restricted && seen.partial
}

// restricted reports whether any of the tables has lines or fields that the caller may not see.
func (r *reading) restricted() bool {
	return slices.ContainsFunc(r.targets, func(target query.Target) bool { return target.Grant.Restricted() })
}

// held is the part of the range in which the tables have lines that the caller may see, whether those match or not.
func (r *reading) held(ctx context.Context) (catalog.Range, error) {
	if !r.restricted() {
		return r.selection.Extent().Range, nil
	}
	visible, err := r.reselect(func(c *query.Criteria) { c.Filter, c.Domains = syntax.All{}, nil })
	if err != nil {
		return catalog.Range{}, err
	}
	return r.bounds(ctx, visible)
}

func (r *reading) bounds(ctx context.Context, selection query.Selection) (catalog.Range, error) {
	rows, err := run(ctx, r, selection.Bounds())
	if err != nil {
		return catalog.Range{}, err
	}
	return rows[0], nil
}

// inventories has one for each target. If one cannot be had, the reading fails as a whole.
func (s *Service) inventories(ctx context.Context, r *reading) ([]inventory, error) {
	var all []inventory
	for _, target := range r.targets {
		if !target.Grant.Restricted() {
			all = append(all, target.Table)
			continue
		}
		seen, err := s.look(ctx, r, target)
		if err != nil {
			return nil, err
		}
		all = append(all, seen)
	}
	return all, nil
}

// look brings a sight up to date with the lines that have arrived since.
func (s *Service) look(ctx context.Context, r *reading, target query.Target) (sight, error) {
	key, now := sightKey(target), r.criteria.Now
	progress, err := s.catalog.Progress(ctx, target.Table.ID)
	seen, known := s.sights.Get(key)
	if known = known && now.Sub(seen.begun) < sightLifetime; !known {
		seen = sight{begun: now}
	}
	if seen.unexpired = target.Table.Unexpired; err != nil || known && seen.through == progress.Next {
		return seen, err
	}
	// The layout must be no older than the lines.
	if target.Table, err = s.catalog.Table(ctx, target.Table.ID); err != nil {
		return seen, err
	}
	target.Arrival = catalog.Range{From: seen.through, To: progress.Next}
	times, err := s.catalog.TimesOf(ctx, target.Table.ID, target.Arrival, now.UnixNano())
	if err != nil {
		return seen, err
	}
	fresh, err := query.Select([]query.Target{target}, query.Criteria{Filter: syntax.All{}, Range: times, Now: now})
	if err != nil {
		return seen, err
	}
	if seen, err = seen.with(ctx, r, fresh); err == nil {
		seen.through = progress.Watermark
		s.sights.Add(key, seen)
	}
	return seen, err
}

// sightKey is the same for readers who see the same.
func sightKey(target query.Target) string {
	var key strings.Builder
	fmt.Fprintf(&key, "%d %d %d%q%q", target.Table.ID, target.Table.Erasures, len(target.Table.Extractions),
		target.Table.Settings.SearchFields, target.Table.Settings.CoreKeys)
	for _, clause := range target.Grant.Clauses() {
		fmt.Fprintf(&key, "%q%q%q", clause.Domains, syntax.Print(clause.Filter), clause.Hidden)
	}
	return key.String()
}

// with is the sight after a look at more lines, newest first and at a bounded cost.
func (s sight) with(ctx context.Context, r *reading, lines query.Selection) (sight, error) {
	type view struct {
		uses []query.FieldUse
		span catalog.Range
	}
	limits := widening{lines: firstSightLines, budget: sightBudget, extra: sightPatience}
	newest, err := widen(ctx, lines, limits, func(ctx context.Context, part query.Selection) (seen view, _ catch, err error) {
		if seen.span, err = r.bounds(ctx, part); err != nil || seen.span.Empty() {
			return seen, caughtNothing, err
		}
		seen.uses, err = run(ctx, r, part.FieldsInUse(catalog.MaxFieldNames))
		return seen, caughtSome, err
	})
	if s.span = s.span.With(newest.answer.span); err == nil && newest.partial {
		var oldest widened[catalog.Range]
		limits.oldestFirst, limits.extra = true, 0
		oldest, err = widen(ctx, lines, limits, func(ctx context.Context, part query.Selection) (catalog.Range, catch, error) {
			span, err := r.bounds(ctx, part)
			if span.Empty() {
				return span, caughtNothing, err
			}
			return span, caughtEnough, err
		})
		s.span, s.partial = s.span.With(oldest.answer), true
	}
	types := map[string][]string{} // other requests may be reading the old one
	maps.Copy(types, s.types)
	for _, use := range append(newest.answer.uses, lines.CoreShown()...) {
		if !slices.Contains(types[use.Name], use.Type) && (len(types) < catalog.MaxFieldNames || catalog.IsCore(use.Name)) {
			types[use.Name] = append(slices.Clip(types[use.Name]), use.Type)
		}
	}
	s.types = types
	return s, err
}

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
	// unexpired is where the table's retention cuts span off.
	unexpired func(time.Time) catalog.Range
}

func (s sight) Knows(field string) bool {
	return field == record.ID || field == record.Table || s.types[field] != nil
}
func (s sight) FieldNames() []string                     { return slices.Collect(maps.Keys(s.types)) }
func (s sight) Describe(field string) ([]string, string) { return s.types[field], "" }
func (s sight) Span(now time.Time) catalog.Range         { return s.span.Within(s.unexpired(now)) }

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
	var key strings.Builder
	fmt.Fprint(&key, target.Table.ID, target.Table.Settings.CoreKeys)
	for _, clause := range target.Grant.Clauses() {
		fmt.Fprintf(&key, "%q%q%q", clause.Domains, syntax.Print(clause.Filter), clause.Hidden)
	}
	progress, err := s.catalog.Progress(ctx, target.Table.ID)
	seen, known := s.sights.Get(key.String())
	if known = known && r.criteria.Now.Sub(seen.begun) < sightLifetime; !known {
		seen = sight{begun: r.criteria.Now}
	}
	if seen.unexpired = target.Table.Unexpired; err != nil || known && seen.through == progress.Next {
		return seen, err
	}
	// The layout must be no older than the lines.
	if target.Table, err = s.catalog.Table(ctx, target.Table.ID); err != nil {
		return seen, err
	}
	target.Arrival = catalog.Range{From: seen.through, To: progress.Next}
	fresh, err := query.Select([]query.Target{target}, query.Criteria{Filter: syntax.All{}, Range: catalog.AllTime(), Now: r.criteria.Now})
	if err != nil {
		return seen, err
	}
	uses, err := run(ctx, r, fresh.FieldsInUse(catalog.MaxFieldNames))
	if err != nil {
		return seen, err
	}
	bounds, err := run(ctx, r, fresh.Bounds())
	if err != nil {
		return seen, err
	}
	types := map[string][]string{}
	maps.Copy(types, seen.types)
	for _, use := range append(uses, fresh.CoreShown()...) {
		if !slices.Contains(types[use.Name], use.Type) && (len(types) < catalog.MaxFieldNames || catalog.IsCore(use.Name)) {
			types[use.Name] = append(slices.Clip(types[use.Name]), use.Type)
		}
	}
	seen.types, seen.span, seen.through = types, seen.span.With(bounds[0]), progress.Watermark
	s.sights.Add(key.String(), seen)
	return seen, nil
}

// Package query turns a search, Grants and the tables' layouts into Statements.
//
// Every Statement comes from a Selection, and a Selection only from Grants and a time range,
// so rights, domains, time and retention are injected in one place.
package query

import (
	"fmt"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/syntax"
)

// Target is a table, and the Grant under which it is read.
type Target struct {
	Grant access.Grant
	Table *catalog.Table
	// Arrival is the range of _ids to read.
	Arrival catalog.Range
}

// Criteria say which lines a caller asks for.
type Criteria struct {
	Filter  syntax.Node
	Domains []string
	Range   catalog.Range
	// Lateness, if set, leaves out the lines that were older than that when they arrived.
	Lateness time.Duration
	// Zone and Now give the meaning of times in the Filter. Now also decides what has expired.
	Zone *time.Location
	Now  time.Time
	// Lookups, if set, give the lines more fields.
	Lookups Lookups
}

// Selection is the lines of some tables that match some Criteria, and that a caller may see.
type Selection struct {
	span     catalog.Range
	branches []branch
	// also is a condition on core columns that narrows every branch.
	also string
	// filter is what the branches' conditions were compiled from.
	filter syntax.Node
}

// branch is one generation's part of a Selection.
type branch struct {
	table      *catalog.Table
	generation *catalog.Generation
	// unexpired is the time that the table still keeps.
	unexpired catalog.Range
	guard     guard
	lookups   Lookups
	// injected is what the server adds, and condition what the caller asks for.
	injected, condition string
	// derived holds the fields that the selection has computed.
	derived map[string][]catalog.Source
}

// matchesNone reports that no line can match.
func (b branch) matchesNone() bool { return and(b.injected, b.guard.visible(), b.condition) == never }

// Select checks that each target's Grant allows reading it, and compiles the criteria.
func Select(targets []Target, criteria Criteria) (Selection, error) {
	selection := Selection{span: criteria.Range, also: always, filter: criteria.Filter}
	if len(targets) == 0 || slices.ContainsFunc(targets, func(t Target) bool { return !t.Grant.Allows(access.Read) || t.Grant.TableID() != t.Table.ID }) {
		return Selection{}, fault.New(fault.Forbidden, "You may not read this table.")
	}
	for _, target := range targets {
		injected := target.injected(criteria)
		for _, generation := range target.Table.Generations {
			b := branch{table: target.Table, generation: generation, unexpired: target.Table.Unexpired(criteria.Now), injected: injected}
			b.guard = newGuard(b, target.Grant.Clauses(), criteria.Now)
			b.lookups = criteria.Lookups // only now, or a reader's own table could widen what is shared with them
			compiler := filterCompiler{branch: b, zone: criteria.Zone, now: criteria.Now}
			if b.condition = and(b.inDomains(criteria.Domains), compiler.node(criteria.Filter)); compiler.err != nil {
				return Selection{}, compiler.err
			}
			selection.branches = append(selection.branches, b)
		}
	}
	return selection, nil
}

// injected is what the server adds to every search of the target.
func (t Target) injected(criteria Criteria) string {
	var conditions []string
	if earliest, latest := t.Table.Cutoffs(criteria.Now); max(criteria.Range.From, earliest) < latest {
		conditions = append(conditions, not(t.Table.Expired(criteria.Now))) // but not yet dropped
	}
	if t.Arrival.Empty() {
		return never
	}
	if t.Arrival != catalog.AllTime() {
		conditions = append(conditions, fmt.Sprintf("_id >= %d AND _id < %d", t.Arrival.From, t.Arrival.To))
	}
	if criteria.Lateness > 0 {
		conditions = append(conditions, fmt.Sprintf("%s >= %s - %d", eventNanos, arrivalNanos, criteria.Lateness))
	}
	return and(conditions...)
}

// Within narrows the selection to a part of its range.
func (s Selection) Within(r catalog.Range) Selection {
	s.span = s.span.Within(r)
	return s
}

// narrowed keeps the lines that also pass a condition on timestamp and _id.
func (s Selection) narrowed(condition string) Selection {
	s.also = and(s.also, condition)
	return s
}

// Extent says what the tables hold in the selection's range, whether it matches or not.
func (s Selection) Extent() (extent catalog.Extent) {
	for _, b := range s.branches {
		if !b.matchesNone() {
			extent = extent.With(b.extent(s.span))
		}
	}
	return extent
}

func (b branch) extent(span catalog.Range) catalog.Extent {
	return b.table.GenerationExtent(b.generation, span.Within(b.unexpired))
}

// Unfiltered reports whether every line in the range matches.
func (s Selection) Unfiltered() bool {
	return s.also == always && !slices.ContainsFunc(s.branches, func(b branch) bool { return and(b.injected, b.guard.visible(), b.condition) != always })
}

// touched are the branches that a statement must read. There is always one, so that an empty answer has its shape.
func (s Selection) touched() []branch {
	touched := slices.DeleteFunc(slices.Clone(s.branches), func(b branch) bool { return b.matchesNone() || b.extent(s.span).Range.Empty() })
	if len(touched) == 0 {
		return s.branches[len(s.branches)-1:]
	}
	return touched
}

// from is the FROM and WHERE of one branch.
func (s Selection) from(b branch, also string) string {
	span := s.span.Within(b.unexpired)
	inSpan := fmt.Sprintf("timestamp >= %s AND timestamp < %s", logdb.Time(span.From), logdb.Time(span.To))
	return b.guard.from(b.generation.Name, and(inSpan, s.also, also, b.injected), b.condition)
}

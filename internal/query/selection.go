// Package query turns a search, a Grant and a table's layout into Statements.
//
// Every Statement comes from a Selection, and a Selection only from a Grant and a time range,
// so rights, domains, time and retention are injected in one place.
package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/syntax"
)

// Statement is a SELECT whose rows are each a T. Only this package can make one.
type Statement[T any] struct {
	sql  string
	scan func(logdb.Scanner) (T, error)
}

// SQL is the statement's text.
func (s Statement[T]) SQL() string { return s.sql }

// Scan reads the current row of the statement's result.
func (s Statement[T]) Scan(row logdb.Scanner) (T, error) { return s.scan(row) }

// Criteria say which lines a caller asks for.
type Criteria struct {
	Filter  syntax.Node
	Domains []string
	Range   catalog.Range
	// Zone and Now give the meaning of times in the Filter. Now also decides what has expired.
	Zone *time.Location
	Now  time.Time
}

// Selection is the lines of a table that match some Criteria, and that a caller may see.
type Selection struct {
	table *catalog.Table
	span  catalog.Range
	// conditions holds all but the span, for each generation.
	conditions map[int64]string
}

// Select checks that grant allows reading table, and compiles the criteria.
func Select(grant access.Grant, table *catalog.Table, criteria Criteria) (Selection, error) {
	if !grant.Allows(access.Read) || grant.TableID() != table.ID {
		return Selection{}, fault.New(fault.Forbidden, "You may not read this table.")
	}
	earliest, latest := table.Cutoffs(criteria.Now)
	selection := Selection{table: table, span: criteria.Range, conditions: map[int64]string{}}
	selection.span.From = max(selection.span.From, earliest)
	var injected []string
	if selection.span.From < latest {
		injected = append(injected, unexpired(table, criteria.Now))
	}
	if len(criteria.Domains) > 0 {
		injected = append(injected, "domain IN ("+logdb.QuoteAll(criteria.Domains)+")")
	}
	for _, generation := range table.Generations {
		compiler := filterCompiler{table: table, generation: generation, zone: criteria.Zone, now: criteria.Now}
		filter := compiler.node(criteria.Filter)
		if compiler.err != nil {
			return Selection{}, compiler.err
		}
		selection.conditions[generation.ID] = and(and(injected...), filter)
	}
	return selection, nil
}

// unexpired cuts off lines that are past their domain's retention, but not yet dropped.
func unexpired(table *catalog.Table, now time.Time) string {
	var cases []string
	for _, domain := range slices.Sorted(maps.Keys(table.Settings.DomainRetentionDays)) {
		cases = append(cases, "domain = "+logdb.Quote(domain), logdb.Time(catalog.Cutoff(table.RetentionDays(domain), now)))
	}
	return fmt.Sprintf("timestamp >= multiIf(%s, %s)", strings.Join(cases, ", "), logdb.Time(catalog.Cutoff(table.Settings.RetentionDays, now)))
}

// Within narrows the selection to a part of its range.
func (s Selection) Within(r catalog.Range) Selection {
	s.span = s.span.Within(r)
	return s
}

// Extent says what the table holds in the selection's range, whether it matches or not.
func (s Selection) Extent() catalog.Extent { return s.table.Extent(s.span) }

// Unfiltered reports whether every line in the range matches.
func (s Selection) Unfiltered() bool { return s.conditions[s.table.Current().ID] == always }

// generations are those that a statement must read. There is always one, so that an empty answer has its shape.
func (s Selection) generations() []*catalog.Generation {
	if touched := s.Extent().Generations; len(touched) > 0 {
		return touched
	}
	return []*catalog.Generation{s.table.Current()}
}

// from is the FROM and WHERE of one generation's branch.
func (s Selection) from(g *catalog.Generation, also string) string {
	inSpan := fmt.Sprintf("timestamp >= %s AND timestamp < %s", logdb.Time(s.span.From), logdb.Time(s.span.To))
	return " FROM " + g.Name + " WHERE " + and(inSpan, also, s.conditions[g.ID])
}

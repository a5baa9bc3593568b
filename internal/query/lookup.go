package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const (
	// LookupPrefix starts a field that a lookup table gives: lookup.hosts.owner or, by another field than usual, lookup.hosts.owner@peer.
	LookupPrefix = "lookup."
	// LookupRows is the engine's copy of the rows of all lookup tables.
	LookupRows = "lookup_rows"
)

// Lookups finds a lookup table that the caller may read, once the engine has its rows.
type Lookups func(name string) (models.Lookup, bool)

// Column finds what a field's name stands for: a column of a table, for the key that the field by holds.
func (find Lookups) Column(field string) (table models.Lookup, column string, by syntax.Field, ok bool) {
	rest, prefixed := strings.CutPrefix(field, LookupPrefix)
	name, column, _ := strings.Cut(rest, ".")
	if !prefixed || column == "" || find == nil {
		return table, "", by, false
	}
	table, ok = find(name)
	has := func(column string) bool { return column == table.KeyColumn || slices.Contains(table.Columns, column) }
	keyField := table.Field
	if at := strings.Index(column[1:], "@") + 1; at > 0 && !has(strings.ToLower(column)) {
		column, keyField = column[:at], column[at+1:]
	}
	column = strings.ToLower(column)
	return table, column, ParseField(keyField), ok && has(column)
}

// Stamp stands for the present state of each lookup table that a text may name. An answer that is kept needs it in its key.
func (find Lookups) Stamp(text string) (stamp string) {
	for _, rest, found := strings.Cut(text, LookupPrefix); found && find != nil; _, rest, found = strings.Cut(rest, LookupPrefix) {
		name, _, _ := strings.Cut(rest, ".")
		if table, ok := find(name); ok {
			stamp += fmt.Sprintf("[%d %d %q]", table.ID, table.Revision, table.Field)
		}
	}
	return stamp
}

// lookedUp is the source of a lookup table's field. A line whose key is hidden, or has no row, lacks it.
func (b branch) lookedUp(field syntax.Field) (sources []catalog.Source, ok bool) {
	table, column, by, ok := b.lookups.Column(field.Name)
	if !ok {
		return nil, false
	}
	b.lookups = nil // a key is the line's own
	single, _ := b.splitArrays(by)
	if len(single) == 0 || !covers(field.Type, models.StringColumn) {
		return nil, true
	}
	keys := make([]string, len(single))
	for i, source := range single {
		keys[i] = textOf(source)
	}
	pairs := fmt.Sprintf("(SELECT (groupArray(key), groupArray(%s)) %s)", lookupCell(table, column), liveRows(table))
	sql := fmt.Sprintf("nullIf(transform(ifNull(%s, ''), tupleElement(%s, 1), tupleElement(%[2]s, 2), ''), '')", coalesce(keys, record.String), pairs)
	return []catalog.Source{{Type: models.StringColumn, SQL: sql, Field: field.Name}}, true
}

func lookupCell(table models.Lookup, column string) string {
	if column == table.KeyColumn {
		return "key"
	}
	return "cells[" + logdb.Quote(column) + "]"
}

// liveRows names the revision, so that no statement from before an update has the text of one after it, and no cache can confuse them.
func liveRows(table models.Lookup) string {
	return fmt.Sprintf("FROM %s FINAL WHERE lookup = %d AND NOT deleted AND %d >= 0", LookupRows, table.ID, table.Revision)
}

// SelectLookup is a SELECT of some of a lookup table's columns, each under what name makes of it. A missing value is NULL.
func SelectLookup(table models.Lookup, columns []string, name func(string) string) string {
	list := make([]string, len(columns))
	for i, column := range columns {
		list[i] = "nullIf(" + lookupCell(table, column) + ", '') AS " + name(column)
	}
	return "SELECT " + strings.Join(list, ", ") + " " + liveRows(table)
}

package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// Rank says which groups an Aggregation's Limit keeps. The zero Rank keeps those with the largest first metric.
// Any other does not go with a Grid.
type Rank struct {
	// ByKey ranks by the value of the last field.
	ByKey, Ascending bool
	// Nested applies the Limit within each group of all fields but the last.
	Nested bool
}

// limitSQL ends a statement whose keys have those names, and whose fields have those kinds.
func (a Aggregation) limitSQL(firstMetric string, keys []string, kinds [][]record.Kind) string {
	outer, order, direction := keys, []string{firstMetric}, " DESC"
	if len(kinds) > 0 {
		outer = keys[:len(keys)-len(kinds[len(kinds)-1])]
	}
	if a.Rank.ByKey && len(outer) < len(keys) {
		order = keys[len(outer):]
	}
	if a.Rank.Ascending {
		direction = " ASC"
	}
	sql := fmt.Sprintf(" ORDER BY %s%s, %s LIMIT %d", strings.Join(order, direction+", "), direction, strings.Join(keys, ", "), a.Limit)
	if a.Rank.Nested && len(outer) > 0 {
		sql += " BY " + strings.Join(outer, ", ")
	}
	return sql
}

// Path names a group by its value of each field. A value is nil for the lines that lack the field.
type Path []*record.Value

// InGroups keeps the lines of some groups. It is for aggregations by at least those fields.
func (s Selection) InGroups(by []syntax.Field, groups []Path) Selection {
	return s.where(by, func(b branch) string { return b.inGroups(by, groups) })
}

// Beside keeps the lines that are in none of the groups, by the last field. It is for aggregations by the fields before it.
func (s Selection) Beside(by []syntax.Field, groups []Path) Selection {
	last := len(by) - 1
	return s.where(by, func(b branch) string {
		tests := make([]string, len(groups))
		for i, group := range groups {
			tests[i] = and(b.inGroups(by[:last], []Path{group}), b.holds(by[last], group[last]))
		}
		return not(definite(or(tests...)))
	})
}

// inGroups tests the element that a line is being grouped by, where holds would test all of its array.
func (b branch) inGroups(by []syntax.Field, groups []Path) string {
	tests := slices.Repeat([]string{always}, len(groups))
	for f, field := range by {
		sources := b.groupSources(field)
		for g, group := range groups {
			test := hasValue(sources, group[f])
			if group[f] == nil {
				test = not(test)
			}
			tests[g] = and(tests[g], test)
		}
	}
	return or(tests...)
}

// where adds a condition on some fields. The filter only says that they are read, which decides how the lines are counted.
func (s Selection) where(fields []syntax.Field, condition func(branch) string) Selection {
	for _, field := range fields {
		s.filter = syntax.And{s.filter, syntax.Term{Field: field, Op: syntax.Exists}}
	}
	s.branches = slices.Clone(s.branches)
	for i, b := range s.branches {
		s.branches[i].condition = and(b.condition, condition(b))
	}
	return s
}

// HasArrays reports whether a line may be in several of a field's groups.
func (s Selection) HasArrays(field syntax.Field) bool {
	return slices.ContainsFunc(s.touched(), func(b branch) bool {
		_, elements := b.splitArrays(field)
		return elements != ""
	})
}

// SortedBy lists the _ids of the lines that come first by a field, and then by the newest. Those that lack it come last.
func (s Selection) SortedBy(field syntax.Field, ascending bool, limit int) Statement[uint64] {
	in := &inputs{branches: s.touched()}
	id := in.same(record.ID)
	columns, _ := in.byKind(func(b branch) []catalog.Source { return b.sources(field) }, true)
	for i := range columns {
		columns[i] += map[bool]string{true: " ASC", false: " DESC"}[ascending]
	}
	sql := fmt.Sprintf("SELECT %s%s ORDER BY %s LIMIT %d", id, in.from(s), strings.Join(append(columns, "timestamp DESC", id+" DESC"), ", "), limit)
	return Statement[uint64]{sql: sql, scan: func(row logdb.Scanner) (id uint64, err error) {
		err = row.Scan(&id)
		return id, err
	}}
}

// WithIDs keeps the lines that have one of some _ids.
func (s Selection) WithIDs(ids []uint64) Selection {
	return s.narrowed("_id IN " + strings.ReplaceAll(fmt.Sprint(ids), " ", ","))
}

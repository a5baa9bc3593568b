package query

import (
	"fmt"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// guard is a restricted Grant as SQL on one generation. Every value that a statement tests or returns
// passes through it. It is empty for a caller who sees everything.
type guard []guardClause

const clauseColumn = "_clause"

type guardClause struct {
	// exact holds for the clause's lines. indexed does too, and lets the indexes narrow, which only a WHERE can use.
	exact, indexed string
	// matches is the name of the column that holds exact.
	matches string
	hiding  catalog.Hiding
}

// newGuard compiles the owner's filters on open, the branch with nothing hidden.
func newGuard(open branch, clauses []access.Clause, now time.Time) guard {
	var g guard
	for i, clause := range clauses {
		compile := func(unindexed bool) string {
			compiler := filterCompiler{branch: open, zone: time.UTC, now: now, unindexed: unindexed}
			filter := compiler.node(clause.Filter)
			if compiler.err != nil { // it would quote the filter
				return never
			}
			return and(open.inDomains(clause.Domains), filter)
		}
		g = append(g, guardClause{compile(true), compile(false), fmt.Sprint(clauseColumn, i), open.table.Hide(clause.Hidden)})
	}
	return g
}

// from is the FROM and WHERE of the visible lines that pass a condition on what no clause hides, and then another.
// Where what a line shows depends on the clauses that it matches, a subquery tests each once:
// repeated for every value, the tests would take the engine seconds to plan.
func (g guard) from(table, open, guarded string) string {
	if len(g) < 2 || !g.hidesAny() {
		return " FROM " + table + " WHERE " + and(open, g.visible(), guarded)
	}
	list := "*"
	for _, clause := range g {
		list += ", " + definite(clause.exact) + " AS " + clause.matches
	}
	return fmt.Sprintf(" FROM (SELECT %s FROM %s WHERE %s) WHERE %s", list, table, and(open, g.visible()), guarded)
}

// visible holds for the lines that the caller may see.
func (g guard) visible() string {
	if len(g) == 0 {
		return always
	}
	var conditions []string
	for _, clause := range g {
		conditions = append(conditions, clause.indexed)
	}
	return or(conditions...)
}

// shows holds for the visible lines in which a field's values of one kind may be seen.
func (g guard) shows(field string, kind record.Kind) string {
	var conditions []string
	for _, clause := range g {
		if !clause.hiding.Hides(field, kind) {
			conditions = append(conditions, clause.matches)
		}
	}
	if len(conditions) == len(g) {
		return always
	}
	return or(conditions...)
}

// showsKey is shows for the key k of a map.
func (g guard) showsKey(kind record.Kind) string {
	if !g.hidesAny() {
		return always
	}
	var conditions []string
	for _, clause := range g {
		shown := always
		if pattern := clause.hiding.Pattern(kind); pattern != nil {
			shown = not("match(k, " + logdb.Quote(pattern.String()) + ")")
		}
		if len(g) > 1 {
			shown = and(clause.matches, shown)
		}
		conditions = append(conditions, shown)
	}
	return or(conditions...)
}

func (g guard) hidesAny() bool {
	return slices.ContainsFunc(g, func(clause guardClause) bool { return clause.hiding.Pattern(record.String) != nil })
}

// source makes a source missing wherever it is hidden, and reports whether it is shown anywhere.
func (g guard) source(source catalog.Source) (catalog.Source, bool) {
	if source.Map != "" {
		source.Keys = and(source.Keys, g.showsKey(kindOf(source.Type)))
		return source, true
	}
	shown, missing := g.shows(source.Field, kindOf(source.Type)), "NULL"
	if source.Core != "" {
		missing = "''"
	}
	if shown != always {
		source.SQL = fmt.Sprintf("if(%s, %s, %s)", shown, source.SQL, missing)
	}
	return source, shown != never
}

// entries is a map without its hidden keys.
func (g guard) entries(holder catalog.Map) string {
	if shown := g.showsKey(holder.Kind); shown != always {
		return fmt.Sprintf("mapFilter((k, v) -> %s, %s)", shown, holder.Name)
	}
	return holder.Name
}

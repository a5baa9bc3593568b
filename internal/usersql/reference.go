package usersql

import (
	"maps"
	"slices"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// reference is one mention of a table, and what the statement is found to need of it.
type reference struct {
	node  parser.Expr
	name  string
	table Table
	// whole says that all its Columns are needed.
	whole   bool
	tests   []Test
	filters []syntax.Node
	times   Times
}

// read is the SELECT that takes a reference's place. It gives each column whose name the statement
// uses anywhere, and leaves it to ClickHouse to resolve the names and drop the columns that none means.
func (r *rewriting) read(ref *reference) string {
	part := Part{Arguments: r.arguments, Tests: ref.tests, Filter: syntax.AllOf(ref.filters...), Times: ref.times}
	if r.aliases[record.Timestamp] { // an alias comes before a column, even in WHERE
		part.Times = AnyTime()
	}
	if !ref.table.HoldsLines() {
		part.Columns = ref.table.Columns()
	} else if ref.whole {
		if part.Columns = ref.table.Columns(); len(part.Columns) > maxStarWidth {
			return r.refuse(ref.node, "This table has %d fields, and * may stand for at most %d. Name those that you want.", len(part.Columns), maxStarWidth)
		}
	}
	part.Columns = slices.Concat(part.Columns, r.mentioned(ref.table, part.Columns))
	sql, err := ref.table.Select(part)
	if err != nil {
		r.err = r.source.place(err, int(ref.node.Pos()))
	}
	return sql
}

// mentioned lists those of a log table's columns that the statement names, apart from some.
func (r *rewriting) mentioned(table Table, apartFrom []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.mentions)), func(name string) bool {
		return !table.HoldsLines() || !table.Has(name) || slices.Contains(apartFrom, name)
	})
}

// extras are the columns that a reference gives, but that * does not stand for.
func (r *rewriting) extras(ref *reference) []string {
	extras := r.mentioned(ref.table, ref.table.Columns())
	for _, test := range ref.tests {
		extras = append(extras, test.Column)
	}
	return extras
}

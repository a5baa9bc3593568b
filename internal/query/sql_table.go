package query

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/internal/usersql"
)

// Inventory says what a table holds, as far as one caller may know.
type Inventory interface {
	FieldNames() []string
	Describe(field string) (types []string, storage string)
}

// SQLTable is a log table as one statement of a user's sees it.
type SQLTable struct {
	Target   Target
	Criteria Criteria
	Fields   Inventory
	// Ask runs a statement that the type of a column depends on.
	Ask func(Readable[NumberKinds]) ([]NumberKinds, error)

	// Warnings tell of the columns that leave out or round some of their field's values.
	Warnings []string
	// Asked are the times that the statement's own conditions leave of each mention of the table.
	Asked []catalog.Range
	// Mixed are the fields that were given as text because their values are of several types.
	Mixed []string

	widest  int
	numbers map[string]NumberKinds
}

// HoldsLines implements usersql.Table.
func (*SQLTable) HoldsLines() bool { return true }

// Columns are the core ones, and then the custom fields by name.
func (t *SQLTable) Columns() (names []string) {
	for _, core := range catalog.CoreColumns() {
		names = append(names, core.Name)
	}
	return append(names, slices.DeleteFunc(slices.Sorted(slices.Values(t.Fields.FieldNames())), catalog.IsCore)...)
}

// Has implements usersql.Table.
func (t *SQLTable) Has(name string) bool {
	_, _, typed := typedName(name)
	return typed || catalog.IsCore(name) || name == record.Table || len(t.typesOf(name)) > 0
}

func (t *SQLTable) typesOf(field string) []string {
	types, _ := t.Fields.Describe(field)
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

// Select implements usersql.Table.
func (t *SQLTable) Select(part usersql.Part) (string, error) {
	criteria, asked := t.Criteria, catalog.Range(part.Times)
	criteria.Filter, criteria.Range = syntax.AllOf(criteria.Filter, part.Filter), criteria.Range.Within(asked)
	selection, err := Select([]Target{t.Target}, criteria)
	if err != nil {
		return "", err
	}
	t.Asked, t.widest = append(t.Asked, asked), max(t.widest, len(part.Columns))
	if len(part.Columns) == 0 {
		part.Columns = []string{record.Timestamp}
	}
	branches := selection.touched()
	lists := make([][]string, len(branches))
	for _, name := range part.Columns {
		column, err := t.column(name)
		if err != nil {
			return "", err
		}
		column.plain = part.Arguments[name]
		for i, b := range branches {
			lists[i] = append(lists[i], column.in(b)+" AS "+usersql.Name(name))
		}
	}
	selects := make([]string, len(branches))
	for i, b := range branches {
		for _, test := range part.Tests {
			compiler := filterCompiler{branch: b, zone: criteria.Zone, now: criteria.Now, unindexed: true}
			lists[i] = append(lists[i], "CAST("+definite(compiler.node(test.Filter))+", 'UInt8') AS "+usersql.Name(test.Column))
			if compiler.err != nil {
				return "", compiler.err
			}
		}
		selects[i] = "SELECT " + strings.Join(lists[i], ", ") + selection.from(b, always) + b.barrier()
	}
	if len(selects) == 1 {
		return selects[0], nil
	}
	return "(" + strings.Join(selects, ") UNION ALL (") + ")", nil
}

// barrier keeps a user's expressions from the lines that a Grant hides. The engine would merge their WHERE with ours,
// and run it on lines that ours has yet to drop, where an error could quote one. It moves no condition past a LIMIT.
func (b branch) barrier() string {
	if len(b.guard) == 0 {
		return ""
	}
	return fmt.Sprintf(" LIMIT %d", int64(math.MaxInt64))
}

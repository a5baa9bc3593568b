package query

import (
	"fmt"
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/internal/usersql"
	"github.com/logbay/logbay/models"
)

// NumberKinds says whether a field has numbers that only a Float64 holds, and that only an Int64 does.
type NumberKinds struct{ fractions, large bool }

// numberType is Int64 for a field that is declared so or has integers past 2^53, unless it also has fractions.
// Only where the table has stored it in both ways do the lines have to be asked, and then only those that the caller may see.
func (t *SQLTable) numberType(name string) (models.ColumnType, error) {
	table, field := t.Target.Table, syntax.Field{Scope: syntax.Named, Name: name, Type: syntax.Num}
	stored := func(as models.ColumnType) bool {
		return slices.ContainsFunc(table.Generations, func(g *catalog.Generation) bool {
			return slices.ContainsFunc(table.Sources(g, name), func(source catalog.Source) bool { return source.Type == as })
		})
	}
	column, _ := table.Current().Declared(name)
	declared := column.Type == models.IntColumn
	switch {
	case !stored(models.IntColumn) || !slices.Contains(t.typesOf(name), record.Number.TypeName()):
		return models.FloatColumn, nil
	case !stored(models.FloatColumn) && (declared || !t.Target.Grant.Restricted()):
		return models.IntColumn, nil
	}
	kinds, err := t.numberKinds(field)
	if kinds.fractions && kinds.large {
		t.warn("%s has both fractions and integers too large for a Float64, which are rounded. %s has the integers exactly.", usersql.Spell(name), usersql.Spell("int."+name))
	}
	if !kinds.fractions && (kinds.large || declared) {
		return models.IntColumn, err
	}
	return models.FloatColumn, err
}

func (t *SQLTable) numberKinds(field syntax.Field) (NumberKinds, error) {
	if kinds, known := t.numbers[field.Name]; known {
		return kinds, nil
	}
	selection, err := Select([]Target{t.Target}, t.Criteria)
	if err != nil {
		return NumberKinds{}, err
	}
	in := &inputs{branches: selection.touched()}
	number, integer := in.add(sqlColumn{field: field, as: models.FloatColumn}.in), in.add(sqlColumn{field: field, as: models.IntColumn}.in)
	sql := fmt.Sprintf("SELECT toBool(count(%s) > count(%s)), toBool(countIf(ifNull(abs(%[2]s) > %d, 0)) > 0)%s", number, integer, record.MaxExact, in.from(selection))
	rows, err := t.Ask(Statement[NumberKinds]{sql: sql, scan: func(row logdb.Scanner) (kinds NumberKinds, err error) {
		err = row.Scan(&kinds.fractions, &kinds.large)
		return kinds, err
	}})
	if err != nil {
		return NumberKinds{}, err
	}
	if t.numbers == nil {
		t.numbers = map[string]NumberKinds{}
	}
	t.numbers[field.Name] = rows[0]
	return rows[0], nil
}

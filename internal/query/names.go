package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// FieldUse is a field that some line has, with a value of some type.
type FieldUse struct{ Name, Type string }

// FieldsInUse lists the custom fields of the selected lines, by name and then type, up to a limit.
func (s Selection) FieldsInUse(limit int) Statement[FieldUse] {
	var branches []string
	for _, b := range s.touched() {
		lists := []string{"CAST([], 'Array(Tuple(String, String))')"}
		for _, column := range b.generation.Columns {
			if source, shown := b.guard.source(b.generation.Source(column)); shown {
				lists = append(lists, fmt.Sprintf("if(count(%s) > 0, [(%s, '%s')], [])", source.SQL, logdb.Quote(column.Field), catalog.TypeName(column.Type)))
			}
		}
		for _, holder := range b.maps() {
			lists = append(lists, fmt.Sprintf("arrayMap(k -> (k, '%s'), groupUniqArrayArray(CAST(mapKeys(%s), 'Array(String)')))", holder.Kind.TypeName(), b.guard.entries(holder)))
		}
		branches = append(branches, "SELECT count() AS counted, arrayConcat("+strings.Join(lists, ", ")+") AS uses"+s.from(b, always))
	}
	sql := fmt.Sprintf("SELECT DISTINCT use.1 AS name, use.2 AS type FROM (%s) ARRAY JOIN uses AS use ORDER BY name, type LIMIT %d",
		strings.Join(branches, " UNION ALL "), limit)
	return Statement[FieldUse]{sql, func(row logdb.Scanner) (use FieldUse, err error) {
		err = row.Scan(&use.Name, &use.Type)
		return use, err
	}}
}

// CoreShown lists the core columns that are not hidden in every line.
func (s Selection) CoreShown() (shown []FieldUse) {
	for _, column := range catalog.CoreColumns() {
		if slices.ContainsFunc(s.branches, func(b branch) bool { return b.guard.shows(column.Name, record.String) != never }) {
			shown = append(shown, FieldUse{column.Name, catalog.TypeName(column.Type)})
		}
	}
	return shown
}

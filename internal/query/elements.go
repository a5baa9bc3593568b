package query

import (
	"fmt"
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// elementsOf lists an array's elements, each as JSON text.
func elementsOf(array string) string { return "JSONExtractArrayRaw(ifNull(" + array + ", '[]'))" }

// elementSources are what the element e can be, among the types that a prefix takes in. An object or an array counts as its JSON text.
func elementSources(e string, prefix syntax.Type) []catalog.Source {
	integer := integerIn(e)
	return slices.DeleteFunc([]catalog.Source{
		{Type: models.StringColumn, SQL: "multiIf(startsWith(" + e + `, '"'), JSONExtractString(` + e + "), match(" + e + ", '^[[{]'), " + e + ", NULL)"},
		{Type: models.IntColumn, SQL: integer},
		{Type: models.FloatColumn, SQL: "if(" + integer + " IS NULL, " + floatIn(e) + ", NULL)"},
		{Type: models.BoolColumn, SQL: "multiIf(" + e + " = 'true', true, " + e + " = 'false', false, NULL)"},
	}, func(source catalog.Source) bool { return !covers(prefix, source.Type) })
}

// unescapedStrings is the strings inside an element that is an object or an array, if its JSON text has escapes.
// In that text, the word after a line break would start with an n.
func unescapedStrings(e string) catalog.Source {
	return catalog.Source{Type: models.StringColumn, SQL: fmt.Sprintf(
		`if(match(%[1]s, '^[[{].*\\\\'), arrayStringConcat(arrayMap(s -> JSONExtractString(s), extractAll(%[1]s, %s)), '","'), NULL)`,
		e, logdb.Quote(`"(?:[^"\\]|\\.)*"`))}
}

// splitArrays returns a field's single values, and a list that holds each element of its array once. The list is empty
// if the field is never an array, and holds one empty text for a line that has no element.
func (b branch) splitArrays(field syntax.Field) (single []catalog.Source, elements string) {
	var arrays []string
	for _, source := range b.sources(field) {
		if source.Type == catalog.ArrayType {
			arrays = append(arrays, source.SQL)
		} else {
			single = append(single, source)
		}
	}
	if len(arrays) > 0 {
		elements = "emptyArrayToSingle(arrayDistinct(arrayFilter(x -> x != 'null', " + elementsOf(coalesce(arrays, record.Array)) + ")))"
	}
	return single, elements
}

// groupSources are what lines are grouped by. A line with an array is in the group of each element, as a search would find it.
func (b branch) groupSources(field syntax.Field) []catalog.Source {
	single, elements := b.splitArrays(field)
	if elements == "" {
		return single
	}
	// The engine unrolls a list once, however often the same arrayJoin is written.
	return append(single, elementSources("arrayJoin("+elements+")", field.Type)...)
}

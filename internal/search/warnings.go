package search

import (
	"fmt"
	"slices"

	"github.com/logbay/logbay/internal/syntax"
)

const maxWarnings = 5

// warnings names the fields, among the search's and others, that the table has never seen.
func (r *reading) warnings(others ...syntax.Field) []string {
	warnings := []string{}
	var warned []string
	spelling := speller{reading: r}
	warn := func(field syntax.Field, advice func() string) {
		if field.Scope != syntax.Named || len(warned) == maxWarnings || slices.Contains(warned, field.Name) || !r.lacks(field.Name) {
			return
		}
		warned = append(warned, field.Name)
		warnings = append(warnings, fmt.Sprintf("No line has a field named %q. The nearest name is %q.%s", field.Name, spelling.near(field.Name), advice()))
	}
	for term := range syntax.Terms(r.criteria.Filter) {
		warn(term.Field, func() string {
			quoted := syntax.Term{Value: syntax.Value{Parts: []string{syntax.Print(term)}, Quoted: true}}
			return " To find that text, put it in quotes: " + syntax.Print(quoted)
		})
	}
	for _, field := range others {
		warn(field, func() string { return "" })
	}
	return warnings
}

package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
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

// aggregationWarnings also names the metrics that can have no data.
func (r *reading) aggregationWarnings(aggregation query.Aggregation) []string {
	warnings := r.warnings(aggregation.Fields()...)
	for _, metric := range aggregation.Metrics {
		if name := metric.Field.Name; metric.NeedsNumbers() && r.knows(name) && !r.holds(name, record.Number) && !r.holds(name, record.String) {
			warnings = append(warnings, fmt.Sprintf("The field %q is of type %s. Only count and uniq work without single numbers.", name, strings.Join(r.describe(name).Types, " or ")))
		}
	}
	return warnings
}

package search

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/logbay/logbay/internal/syntax"
)

const maxWarnings = 5

// warnings names the fields, among the search's and others, that the table has never seen.
func (r *reading) warnings(others ...syntax.Field) []string {
	warnings := []string{}
	var warned, known []string
	warn := func(field syntax.Field, advice func() string) {
		if field.Scope != syntax.Named || len(warned) == maxWarnings || slices.Contains(warned, field.Name) || r.knows(field.Name) {
			return
		}
		if known == nil {
			known = r.fieldNames()
		}
		warned = append(warned, field.Name)
		warnings = append(warnings, fmt.Sprintf("No line has a field named %q. The nearest name is %q.%s", field.Name, nearest(field.Name, known), advice()))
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

func nearest(name string, known []string) string {
	// The cost of a distance grows with both lengths, and no typo is this long.
	name = strings.ToLower(name[:min(len(name), 64)])
	best, least := "", math.MaxInt
	for _, candidate := range known {
		if max(len(candidate)-len(name), len(name)-len(candidate)) > least {
			continue
		}
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if distance < least || distance == least && candidate < best {
			best, least = candidate, distance
		}
	}
	return best
}

package usersql

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// functionList is the real guard: ClickHouse lets even a read-only account call functions that read files.
//
//go:embed functions.txt
var functionList string

// The headings of the list that change how a call is printed.
const (
	aggregate      = "aggregate"
	volatile       = "volatile"
	takesType      = "takes a type"
	takesUnit      = "takes a unit"
	takesAggregate = "takes an aggregate"
)

type function struct{ name, kind string }

// functions are the allowed ones, by their names in lower case.
type functions map[string]function

func newFunctions() functions {
	all, kind := functions{}, ""
	for line := range strings.Lines(functionList) {
		if heading, ok := strings.CutPrefix(line, "["); ok {
			kind, _, _ = strings.Cut(heading, "]")
		} else if !strings.HasPrefix(line, "#") {
			for name := range strings.FieldsSeq(line) {
				all[strings.ToLower(name)] = function{name, kind}
			}
		}
	}
	return all
}

// find takes a name in any letter case, and an aggregate function with up to three combinators.
func (all functions) find(name string) (function, bool) {
	combinators := []string{"If", "Array", "Map", "ForEach", "Distinct", "OrNull", "OrDefault", "ArgMin", "ArgMax"}
	name, suffix := strings.ToLower(name), ""
	for range 4 {
		if f, ok := all[name]; ok && (suffix == "" || f.kind == aggregate) {
			return function{f.name + suffix, f.kind}, true
		}
		at := slices.IndexFunc(combinators, func(c string) bool { return strings.HasSuffix(name, strings.ToLower(c)) })
		if at < 0 {
			break
		}
		name, suffix = name[:len(name)-len(combinators[at])], combinators[at]+suffix
	}
	return function{}, false
}

func (all functions) hint(name string) string {
	name = strings.ToLower(name)
	if len(name) < 5 || len(name) > 64 {
		return ""
	}
	for distance := 1; distance <= min(2, len(name)/4); distance++ {
		for _, known := range slices.Sorted(maps.Keys(all)) {
			if levenshtein.ComputeDistance(name, known) == distance {
				return " Did you mean " + all[known].name + "?"
			}
		}
	}
	return ""
}

// Function is one that users may call.
type Function struct {
	Name      string `json:"name"`
	Aggregate bool   `json:"aggregate,omitempty"`
}

// Functions lists them by name. An aggregate one also takes combinators, as in countIf.
func (p *Parser) Functions() []Function {
	all := []Function{{Name: searchFunction}}
	for _, f := range p.functions {
		all = append(all, Function{f.name, f.kind == aggregate})
	}
	slices.SortFunc(all, func(a, b Function) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all
}

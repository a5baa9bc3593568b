package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/syntax"
)

// shortlistedNames are looked up in the catalog. A table may have a thousand times as many.
const shortlistedNames = 200

// rankedName is a name that has what was typed. Lower is better.
type rankedName struct {
	name string
	fit  int
}

func (a rankedName) compare(b rankedName) int {
	if a.fit != b.fit || len(a.name) != len(b.name) {
		return cmp.Or(a.fit-b.fit, len(a.name)-len(b.name))
	}
	return strings.Compare(a.name, b.name)
}

// names suggests those that fit best, and among them the core fields and those in frequent use first.
func (c completer) names() (found []Suggestion) {
	type candidate struct {
		FieldInfo
		rank int
	}
	var candidates []candidate
	for _, ranked := range shortlist(c.fieldNames(), c.caret.Typed) {
		field := c.describe(ranked.name)
		candidates = append(candidates, candidate{field, 4*ranked.fit + slices.Index([]string{"core", "declared", "promoted", "map"}, field.Storage)})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.rank - b.rank })
	for _, field := range candidates[:min(len(candidates), mostSuggestions)] {
		text := c.caret.SpellName(field.Name)
		if c.caret.Wants == syntax.WantsTerm {
			if c.caret.TakesOperator && c.caret.Typed == field.Name {
				continue // it is there with each of its operators
			}
			text += operatorsFor(field.FieldInfo)[0].sign
		}
		found = append(found, Suggestion{Kind: "field", Label: field.Name, Text: text, Start: c.caret.Start, Types: field.Types})
	}
	return found
}

func shortlist(names []string, typed string) (best []rankedName) {
	typed = strings.ToLower(typed)
	for _, name := range names {
		fit, fits := nameFit(strings.ToLower(name), typed)
		ranked := rankedName{name, fit}
		if !fits || len(best) == shortlistedNames && ranked.compare(best[len(best)-1]) > 0 || strings.ContainsFunc(name, unicode.IsControl) {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, ranked, rankedName.compare)
		best = slices.Insert(best, at, ranked)
		best = best[:min(len(best), shortlistedNames)]
	}
	return best
}

// nameFit ranks the whole name, then its start, the start of a later part, and any other place.
func nameFit(name, typed string) (fit int, fits bool) {
	switch at := strings.Index(name, typed); {
	case at < 0:
		return 0, false
	case name == typed:
		return 0, true
	case at == 0:
		return 1, true
	case strings.ContainsAny(name[at-1:at], "._- /@"):
		return 2, true
	default:
		// Any word that is typed starts with a letter or two that some name has.
		return 3, len(typed) > 2
	}
}

package search

import (
	"context"
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/syntax"
)

// unknownFields offers the names that were probably meant, or else to take the terms for text.
func (p *prober) unknownFields(ctx context.Context) ([]Hint, error) {
	spelling := speller{reading: p.reading}
	var unknown, misspelt, meant []string
	seen := map[string]bool{}
	respelt := syntax.Rewrite(p.criteria.Filter, func(term syntax.Term, _ bool) syntax.Node {
		name := term.Field.Name
		if term.Field.Scope != syntax.Named || !p.lacks(name) {
			return term
		}
		likely := spelling.meant(name)
		if likely != "" {
			term.Field.Name = likely
		}
		if !seen[name] && len(seen) < maxWarnings {
			if seen[name] = true; likely == "" {
				unknown = append(unknown, cited(name))
			} else {
				misspelt, meant = append(misspelt, cited(name)), append(meant, cited(likely))
			}
		}
		return term
	})
	var hints []Hint
	if len(misspelt) > 0 {
		count, err := p.tally(ctx, filteredBy(respelt))
		if err != nil {
			return nil, err
		}
		hints = append(hints, count.hint("misspelt_field", "Correct it", respelt, "No line has a field named %s. Did you mean %s?%s",
			strings.Join(misspelt, " or "), strings.Join(meant, " and "), count.ifAny("then")))
	}
	if len(unknown) == 0 {
		return hints, nil
	}
	message := fmt.Sprintf("No line has a field named %s.", strings.Join(unknown, " or "))
	asText, err := syntax.Parse(syntax.Skim(p.scope.Query).Quoting(func(mention syntax.Mention) bool { return p.lacks(mention.Field.Name) }))
	if err != nil || syntax.Print(asText) == syntax.Print(p.criteria.Filter) {
		return append(hints, Hint{Kind: "unknown_field", Message: message}), nil
	}
	count, err := p.tally(ctx, filteredBy(asText))
	return append(hints, count.hint("unknown_field", "Look for it as text", asText, "%s%s", message, count.ifAny("it as text"))), err
}

func (t tally) ifAny(how string) string {
	if t.answer == 0 {
		return ""
	}
	return " " + t.match() + " " + how + "."
}

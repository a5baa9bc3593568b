package search

import (
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// mostProbedTerms bounds the terms that are each tried by themselves.
const mostProbedTerms = 8

// loosened is the search with some of its terms made less strict.
type loosened struct {
	filter syntax.Node
	// was holds those terms as they were typed.
	was   []syntax.Node
	count tally
}

func (l loosened) subject() string { return cited(syntax.Print(syntax.AllOf(l.was...))) }

// loosen replaces the positive terms for which change has a looser form. If that finds lines,
// and changing one term alone does too, it prefers that.
func (p *prober) loosen(ctx context.Context, change func(syntax.Term) syntax.Node) (loosened, error) {
	const every = -1
	try := func(only int) (l loosened, err error) {
		number := -1
		l.filter = syntax.Rewrite(p.criteria.Filter, func(term syntax.Term, positive bool) syntax.Node {
			if looser := change(term); positive && looser != nil {
				if number++; only == every || only == number {
					l.was = append(l.was, term)
					return looser
				}
			}
			return term
		})
		if len(l.was) > 0 {
			l.count, err = p.tally(ctx, filteredBy(l.filter))
		}
		return l, err
	}
	all, err := try(every)
	if err != nil || all.count.answer == 0 || len(all.was) == 1 {
		return all, err
	}
	for i := range min(len(all.was), mostProbedTerms) {
		if one, err := try(i); err != nil || one.count.answer > 0 {
			return one, err
		}
	}
	return all, nil
}

// holdsText reports whether a field's words are worth a guess. A level has few, and 50 inside 500 is no near miss.
func (p *prober) holdsText(field syntax.Field) bool {
	types := p.describe(field.Name).Types
	return field.Scope != syntax.Named || field.Name != record.Level && (slices.Contains(types, "string") || slices.Contains(types, "array"))
}

func (p *prober) asPartOfWord(term syntax.Term) syntax.Node {
	parts := slices.DeleteFunc(slices.Clone(term.Value.Parts), func(part string) bool { return part == "" })
	if term.Op != syntax.Has || !p.holdsText(term.Field) || len(parts) == 0 || len(parts)+2 == len(term.Value.Parts) {
		return nil
	}
	term.Value = syntax.Value{Parts: slices.Concat([]string{""}, parts, []string{""})}
	return term
}

func (p *prober) insideWords(ctx context.Context) ([]Hint, error) {
	l, err := p.loosen(ctx, p.asPartOfWord)
	if l.count.answer == 0 {
		return nil, err
	}
	return []Hint{l.count.hint("inside_words", "Find it inside words", l.filter,
		"%s %s only inside longer words, and a word must match whole.", l.count.phrase("line has", "lines have"), l.subject())}, err
}

func (p *prober) wordsApart(ctx context.Context) ([]Hint, error) {
	l, err := p.loosen(ctx, func(term syntax.Term) syntax.Node {
		const mostWords = 16
		if term.Op != syntax.Has || !term.Value.Quoted {
			return nil
		}
		var words []syntax.Node
		for _, word := range strings.Fields(term.Value.Parts[0]) {
			if word = strings.TrimFunc(word, func(r rune) bool { return strings.ContainsRune(`.,:;()[]"'`, r) }); word != "" {
				words = append(words, syntax.Term{Field: term.Field, Value: syntax.Value{Parts: []string{word}}})
			}
		}
		if len(words) < 2 || len(words) > mostWords {
			return nil
		}
		return syntax.AllOf(words...)
	})
	if l.count.answer == 0 {
		return nil, err
	}
	return []Hint{l.count.hint("words_apart", "Find the words anywhere", l.filter,
		"%s all the words of %s, but not as one phrase.", l.count.phrase("line has", "lines have"), l.subject())}, err
}

// oneTerm finds the terms without any one of which there would be lines.
func (p *prober) oneTerm(ctx context.Context) ([]Hint, error) {
	const mostShown = 3
	terms := syntax.Required(p.criteria.Filter)
	if len(terms) < 2 {
		return nil, nil
	}
	var probes []hintProbe
	// The last to be added are the likeliest.
	for i := len(terms) - 1; i >= max(0, len(terms)-mostProbedTerms); i-- {
		probes = append(probes, func(ctx context.Context) ([]Hint, error) {
			rest := syntax.AllOf(slices.Concat(terms[:i], terms[i+1:])...)
			count, err := p.tally(ctx, filteredBy(rest))
			if count.answer == 0 {
				return nil, err
			}
			return []Hint{count.hint("term", "Leave it out", rest, "%s the rest of the query, and %s leaves none.", count.match(), cited(syntax.Print(terms[i])))}, err
		})
	}
	hints, err := allHints(ctx, probes...)
	return hints[:min(len(hints), mostShown)], err
}

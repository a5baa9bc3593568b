package search

import (
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/syntax"
)

// sentenceWords is more terms than people type without a field or an operator.
const sentenceWords = 5

// Rereading is a query that text pasted from a log may have been meant as.
type Rereading struct {
	Query string
	// Sure says that it is the better reading even if it finds nothing.
	Sure bool
}

// Rereadings lists the other ways to read a scope's query, the best first. It has none for an attempt at the language,
// a misspelt one included. found says that the query has lines as it stands.
func (s *Service) Rereadings(ctx context.Context, who access.Principal, scope Scope, found bool) ([]Rereading, error) {
	text := scope.Query
	skimmed := syntax.Skim(text)
	_, mistake := syntax.Parse(text)
	phrase := Rereading{Query: syntax.AsPhrase(text)}
	switch _, err := syntax.Parse(phrase.Query); {
	case err != nil:
		return nil, nil
	case mistake == nil && hasProseLogic(text):
		return []Rereading{phrase}, nil
	case mistake == nil && len(skimmed.Mentions) == 0:
		return nil, nil
	}
	scope.Query = ""
	r, err := s.open(ctx, who, "fields", scope)
	if err != nil {
		return nil, err
	}
	defer func() { r.query.End(r.failure()) }()
	signs := r.weigh(skimmed)
	switch {
	case signs.slip, found && (!signs.unknownProse || signs.deliberate):
		return nil, nil
	case mistake != nil && signs.deliberate:
		return nil, nil
	case mistake != nil:
		phrase.Sure = !skimmed.Joined && !signs.misspelt && (signs.unknownProse || skimmed.Words >= sentenceWords)
	case !signs.unknown && (!signs.prose || signs.deliberate):
		return nil, nil
	case signs.deliberate:
		// Such as level=error before a pasted error. It may also be a line that has status=500 in it.
		mixed := skimmed.Quoting(func(mention syntax.Mention) bool { return !r.knows(mention.Field.Name) })
		if _, err := syntax.Parse(mixed); err == nil {
			return []Rereading{phrase, {Query: mixed, Sure: signs.unknownProse && !signs.misspelt}}, nil
		}
	default:
		phrase.Sure = signs.unknownProse && !signs.misspelt && !found
	}
	return []Rereading{phrase}, nil
}

// hasProseLogic reports plain words among which "not", "and" or "or" may be a word too, as in "user not found".
func hasProseLogic(text string) bool {
	words := strings.Fields(text)
	isLogic := func(word string) bool { return slices.Contains([]string{"not", "Not", "and", "or"}, word) }
	isPlain := func(word string) bool { return word[0] != '-' && !strings.ContainsAny(word, `:=<>~"*()`) }
	return slices.ContainsFunc(words, isLogic) && !slices.ContainsFunc(words, func(word string) bool { return !isPlain(word) })
}

// asSentence counts the lines that have such words as a phrase.
func (p *prober) asSentence(ctx context.Context) ([]Hint, error) {
	phrase, err := syntax.Parse(syntax.AsPhrase(p.scope.Query))
	if err != nil || !hasProseLogic(p.scope.Query) {
		return nil, nil
	}
	count, err := p.tally(ctx, filteredBy(phrase))
	if count.answer == 0 {
		return nil, err
	}
	return []Hint{count.hint("sentence", "Search for the phrase", phrase, "Outside quotes, “not”, “and” and “or” are operators. %s the words as a phrase.", count.phrase("line has", "lines have"))}, err
}

// pasteSigns tell pasted text from a query.
type pasteSigns struct {
	// deliberate is an operator or a real field, used as in a query.
	deliberate bool
	// prose is any name that is followed as in a sentence, and unknownProse one that is no field.
	prose, unknown, unknownProse bool
	// misspelt is a name near to a field's, and slip one that is also used as in a query.
	misspelt, slip bool
}

func (r *reading) weigh(skimmed syntax.Skimmed) pasteSigns {
	signs, spelling := pasteSigns{deliberate: skimmed.Deliberate}, speller{reading: r}
	var firstIsSentence bool
	for i, mention := range skimmed.Mentions {
		signs.prose = signs.prose || mention.Prose
		if r.knows(mention.Field.Name) {
			signs.deliberate = signs.deliberate || !mention.Prose
			continue
		}
		signs.unknown, signs.unknownProse = true, signs.unknownProse || mention.Prose
		// After "IOException: ", a userid=7 is part of the error, whatever fields there are.
		if firstIsSentence = firstIsSentence || i == 0 && mention.Prose; spelling.meant(mention.Field.Name) != "" {
			signs.misspelt, signs.slip = true, signs.slip || !mention.Prose && !firstIsSentence
		}
	}
	return signs
}

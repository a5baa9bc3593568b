package search

import (
	"context"
	"strings"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// wholeValues explains the two ways in which = is stricter than people expect.
func (p *prober) wholeValues(ctx context.Context) ([]Hint, error) {
	l, err := p.loosen(ctx, p.inAnyCase)
	if err == nil && l.count.answer > 0 {
		l, err = p.respell(ctx, l)
		return []Hint{l.count.hint("letter_case", "Use that letter case", l.filter,
			"%s %s in another letter case.", l.count.match(), l.subject())}, err
	}
	if err == nil {
		l, err = p.loosen(ctx, func(term syntax.Term) syntax.Node {
			if term.Op != syntax.Equals || !p.holdsText(term.Field) || strings.Join(term.Value.Parts, "") == "" {
				return nil
			}
			term.Op = syntax.Has
			return term
		})
	}
	if l.count.answer == 0 {
		return nil, err
	}
	return []Hint{l.count.hint("part_of_value", "Find it as a word", l.filter,
		"%s asks for the whole value. %s it as a part of one.", l.subject(), l.count.phrase("line has", "lines have"))}, err
}

func (p *prober) inAnyCase(term syntax.Term) syntax.Node {
	text := strings.Join(term.Value.Parts, "")
	if term.Op != syntax.Equals && term.Op != syntax.Regexp || strings.ToLower(text) == strings.ToUpper(text) || term.Field.Name == record.Level && term.Op == syntax.Equals {
		return nil
	}
	if term.Op == syntax.Equals {
		text = term.Value.WholePattern()
	}
	return syntax.Term{Field: term.Field, Op: syntax.Regexp, Value: syntax.Value{Parts: []string{"(?i)" + text}, Quoted: true}}
}

// respell puts a value as the lines spell it in place of the expression that found them, where there is one such value.
func (p *prober) respell(ctx context.Context, l loosened) (loosened, error) {
	typed := l.was[0].(syntax.Term)
	if len(l.was) > 1 || typed.Op != syntax.Equals || typed.Field.Scope != syntax.Named || len(typed.Value.Parts) > 1 {
		return l, nil
	}
	values, err := p.commonest(ctx, filteredBy(l.filter), typed.Field)
	var spellings []syntax.Node
	for _, value := range values {
		if strings.EqualFold(value.String(), typed.Value.Parts[0]) {
			spellings = append(spellings, syntax.Having(typed.Field.Name, value))
		}
	}
	if len(spellings) == 0 {
		return l, err
	}
	spelt, expression := l, syntax.Print(p.inAnyCase(typed))
	spelt.filter = syntax.Rewrite(l.filter, func(term syntax.Term, _ bool) syntax.Node {
		if syntax.Print(term) == expression {
			return syntax.AnyOf(spellings...)
		}
		return term
	})
	if spelt.count, err = p.tally(ctx, filteredBy(spelt.filter)); spelt.count.answer == 0 {
		return l, err
	}
	return spelt, err
}

// commonest lists a few values of a field in a changed search.
func (p *prober) commonest(ctx context.Context, change func(*query.Criteria), field syntax.Field) (values []record.Value, err error) {
	aggregation := query.Aggregation{Metrics: []query.Metric{query.Count()}, By: []syntax.Field{field}, Limit: 4}
	found, err := probeWith(ctx, p, change, false, func(ctx context.Context, part query.Selection) ([]query.Group, catch, error) {
		groups, err := run(ctx, p.reading, part.Aggregate(aggregation))
		return groups, catchOf(len(groups), 1), err
	})
	for _, group := range found.answer {
		if group.By[0] != nil {
			values = append(values, *group.By[0])
		}
	}
	return values, err
}

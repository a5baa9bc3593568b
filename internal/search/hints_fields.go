package search

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	mostShownFields  = 5
	mostProbedFields = 24
	// Each round reads so many lines that have the words in no field that was seen before.
	fieldRounds, fieldRoundLines = 3, 20
)

// elsewhere is a search whose words are to be looked for in other fields.
type elsewhere struct {
	*prober
	words []syntax.Term
}

// otherFields counts the lines that the search misses only because of where it looks.
func (p *prober) otherFields(ctx context.Context) ([]Hint, error) {
	e := elsewhere{p, p.movableWords()}
	if len(e.words) == 0 || len(e.words) > mostProbedTerms {
		return nil, nil
	}
	anywhere := e.lookingIn(syntax.Field{Scope: syntax.Anywhere})
	total, err := p.tally(ctx, filteredBy(anywhere))
	var names []string
	if err == nil && total.answer > 0 {
		names, err = e.fieldsSeen(ctx, anywhere, total)
	}
	if err != nil {
		return nil, err
	}
	var probes []fieldProbe
	for _, name := range names {
		probes = append(probes, fieldProbe{name, e.foundIn(name, anywhere)})
	}
	if total.partial && !p.found && len(e.words) == 1 {
		// A column has an index or a dictionary of its whole values, so an id is found however old it is.
		for _, name := range p.textColumns(names) {
			probes = append(probes, fieldProbe{name, e.asValueOf(name)})
		}
	}
	fields, err := e.countIn(ctx, probes[:min(len(probes), mostProbedFields)])
	if len(fields) > 0 {
		total.answer = max(total.answer, fields[0].Count)
	}
	if total.answer == 0 {
		return nil, err
	}
	return []Hint{e.hint(total, anywhere, fields)}, err
}

func (e elsewhere) hint(total tally, anywhere syntax.Node, fields []FieldHint) Hint {
	var words, names []string
	for _, word := range e.words {
		words = append(words, cited(strings.Join(word.Value.Parts, "*")))
	}
	for _, field := range fields {
		names = append(names, cited(field.Name))
	}
	lines, action, where := total.phrase("line has", "lines have"), "Look in every field", "other fields"
	if e.found {
		lines, action = total.phrase("more line has", "more lines have"), "Show them"
	}
	if len(fields) == 1 && fields[0].Count == total.answer {
		where = "the field " + names[0]
	} else if len(fields) > 0 {
		where += ": " + strings.Join(names, ", ")
	}
	hint := total.hint("other_fields", action, anywhere, "%s %s in %s.", lines, strings.Join(words, " or "), where)
	hint.Fields = fields
	return hint
}

// movableWords are the terms with no field. An empty search that has none may have named the wrong one.
func (p *prober) movableWords() []syntax.Term {
	var bare, named []syntax.Term
	syntax.Rewrite(p.criteria.Filter, func(term syntax.Term, positive bool) syntax.Node {
		switch {
		case !positive || term.Op != syntax.Has && term.Op != syntax.Equals || strings.Join(term.Value.Parts, "") == "":
		case term.Field.Scope == syntax.Default:
			bare = append(bare, term)
		case term.Field.Scope == syntax.Named && p.holdsText(term.Field):
			named = append(named, term)
		}
		return term
	})
	if len(bare) > 0 || p.found {
		return bare
	}
	return named
}

// lookingIn is the search with its words in another field, less the lines that it finds already.
func (e elsewhere) lookingIn(field syntax.Field) syntax.Node {
	return e.moving(func(term *syntax.Term) { term.Field = field })
}

// asValueOf is the search with its word as the whole value of a field.
func (e elsewhere) asValueOf(name string) syntax.Node {
	return e.moving(func(term *syntax.Term) {
		if term.Field = (syntax.Field{Scope: syntax.Named, Name: name}); len(term.Value.Parts) == 1 {
			term.Op = syntax.Equals
		}
	})
}

// foundIn is the search for the lines that have a word in one field.
func (e elsewhere) foundIn(name string, anywhere syntax.Node) syntax.Node {
	if len(e.words) == 1 {
		return e.lookingIn(syntax.Field{Scope: syntax.Named, Name: name})
	}
	return syntax.AllOf(anywhere, e.anyWordIn(name))
}

func (e elsewhere) moving(move func(*syntax.Term)) syntax.Node {
	var moved, changed []syntax.Node
	for _, part := range syntax.Required(e.criteria.Filter) {
		rewritten := syntax.Rewrite(part, func(term syntax.Term, positive bool) syntax.Node {
			if positive && slices.ContainsFunc(e.words, func(word syntax.Term) bool { return syntax.Print(word) == syntax.Print(term) }) {
				move(&term)
			}
			return term
		})
		if moved = append(moved, rewritten); syntax.Print(rewritten) != syntax.Print(part) {
			changed = append(changed, part)
		}
	}
	if !e.found {
		return syntax.AllOf(moved...)
	}
	return syntax.Except(syntax.AllOf(moved...), syntax.AllOf(changed...))
}

// anyWordIn matches where the field has one of the words.
func (e elsewhere) anyWordIn(name string) syntax.Node {
	terms := make([]syntax.Node, len(e.words))
	for i, word := range e.words {
		word.Field = syntax.Field{Scope: syntax.Named, Name: name}
		terms[i] = word
	}
	return syntax.AnyOf(terms...)
}

// fieldsSeen reads some of the lines that were counted, to see which fields have the words.
func (e elsewhere) fieldsSeen(ctx context.Context, filter syntax.Node, counted tally) (names []string, err error) {
	patterns := make([]string, len(e.words))
	for i, word := range e.words {
		patterns[i] = word.Value.WordPattern()
	}
	hasWord, err := regexp.Compile(strings.Join(patterns, "|"))
	for round, more := 0, true; err == nil && more && round < fieldRounds; round++ {
		var found widened[[]query.Line]
		found, err = probeWith(ctx, e.prober, func(criteria *query.Criteria) { criteria.Filter, criteria.Range = filter, counted.covered }, false,
			func(ctx context.Context, part query.Selection) ([]query.Line, catch, error) {
				lines, err := run(ctx, e.reading, part.Rows(query.Page{Limit: fieldRoundLines}))
				return lines, catchOf(len(lines), 1), err
			})
		known := len(names)
		for _, line := range found.answer {
			for _, field := range textsOf(line.Row) {
				// With several words, the message having one of them is no news.
				expected := len(e.words) > 1 && syntax.IsDefaultSearchField(field.Name)
				if !expected && len(names) < mostProbedFields && !slices.Contains(names, field.Name) && hasWord.MatchString(field.String()) {
					names, filter = append(names, field.Name), syntax.Except(filter, e.anyWordIn(field.Name))
				}
			}
		}
		more = len(names) > known && len(found.answer) == fieldRoundLines
	}
	return names, err
}

func textsOf(row record.Row) []record.Field {
	fields := slices.Clone(row.Fields)
	for _, name := range []string{record.Domain, record.Level, record.Host, record.Message} {
		if value, ok := row.Value(name); ok {
			fields = append(fields, record.Field{Name: name, Value: value})
		}
	}
	return fields
}

func (p *prober) textColumns(except []string) []string {
	return slices.DeleteFunc(p.fieldNames(), func(name string) bool {
		field := p.describe(name)
		return field.Storage == "map" || !slices.Contains(field.Types, "string") || syntax.IsDefaultSearchField(name) || slices.Contains(except, name)
	})
}

// fieldProbe is a search that looks in one field.
type fieldProbe struct {
	name   string
	filter syntax.Node
}

// countIn keeps the fields in which there are lines, those with most first.
func (e elsewhere) countIn(ctx context.Context, probes []fieldProbe) ([]FieldHint, error) {
	fields := make([]FieldHint, len(probes))
	group, ctx := errgroup.WithContext(ctx)
	for i, probe := range probes {
		group.Go(func() error {
			count, err := e.tally(ctx, filteredBy(probe.filter))
			fields[i] = FieldHint{Name: probe.name, Count: count.answer, AtLeast: count.partial, Query: syntax.Print(probe.filter)}
			return err
		})
	}
	err := group.Wait()
	fields = slices.DeleteFunc(fields, func(field FieldHint) bool { return field.Count == 0 })
	slices.SortFunc(fields, func(a, b FieldHint) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Name, b.Name))
	})
	return fields[:min(len(fields), mostShownFields)], err
}

package syntax

import (
	"errors"
	resyntax "regexp/syntax"
	"slices"
	"strings"
)

// fieldTest reads the value or group after a subject that began at start.
func (p *parser) fieldTest(about subject, start int) (Node, error) {
	if err := p.needValue(start); err != nil {
		return nil, err
	}
	var node Node
	var err error
	switch {
	case !p.sees("(") || about.op == Range:
		node, err = p.test(about)
	case about.op == Regexp && !strings.HasPrefix(strings.TrimLeft(p.rest(), "( "), `"`):
		err = p.unquotedRegexp(p.at)
	default:
		node, err = p.parenthesised(&about)
	}
	if err != nil || !about.negated {
		return node, err
	}
	return negate(node), nil
}

// needValue checks that a value follows the operator that was just read. The term began at start.
func (p *parser) needValue(start int) error {
	typed, end := strings.TrimSpace(p.text[start:p.at]), p.at
	// state:OR is a value, but in `level: OR x` one is missing.
	if spaced := p.skipSpace(); p.done() || p.sees(")") || spaced && p.keywordAhead() != "" {
		return p.fail(end-1, "%s needs a value after it. Add one, or write %s to look for that text.", excerpt(typed), quote(excerpt(typed)))
	}
	return nil
}

// test reads one value and makes the term for it.
func (p *parser) test(about subject) (Node, error) {
	start := p.at
	if p.terms++; p.terms > maxTerms {
		return nil, p.fail(start, "there are more than %d terms. Split them into several searches.", maxTerms)
	}
	hasField := about.field.Scope != Default
	if about.op == Has && hasField {
		if about.comparison = p.takeComparison(); about.comparison != "" {
			about.op = Range
			if err := p.needValue(start); err != nil {
				return nil, err
			}
		}
	}
	node, err := p.testOf(about, hasField)
	if err == nil && !p.atWordEnd() && !p.sees("&&") && !p.sees("||") {
		return nil, p.fail(p.at, `%s follows the end of a term. Put a space before it, or put the whole text in quotes, with \" for a quote inside.`,
			excerpt(p.rawWord()))
	}
	return node, err
}

func (p *parser) testOf(about subject, hasField bool) (Node, error) {
	switch {
	case about.op == Exists:
		return p.existence()
	case about.op == Range:
		return p.comparison(about)
	case about.op == Regexp:
		return p.regexp(about.field)
	case p.sees(`~"`):
		p.take("~")
		return p.regexp(about.field)
	case hasField && p.seesInterval():
		return p.interval(about.field)
	}
	return p.match(about)
}

func (p *parser) value(ends func(rune) bool) (Value, error) {
	if p.sees(`"`) {
		text, err := p.quoted()
		return Value{Parts: []string{text}, Quoted: true}, err
	}
	parts, err := p.bare(ends)
	return Value{Parts: parts}, err
}

func (v Value) isLoneWildcard() bool { return slices.Equal(v.Parts, []string{"", ""}) }

func (v Value) isEmpty() bool { return slices.Equal(v.Parts, []string{""}) }

func (p *parser) match(about subject) (Node, error) {
	start := p.at
	value, err := p.value(endsWord)
	switch {
	case err != nil:
		return nil, err
	case value.isLoneWildcard():
		return present(about.field), nil
	case value.isEmpty() && about.field.Scope == Default:
		return nil, p.fail(start, `these quotes are empty. Put a phrase between them, or write name="" to find a field that is empty.`)
	case value.isEmpty(): // no word to look for, so user:"" can only mean user=""
		about.op = Equals
	}
	return Term{Field: about.field, Op: about.op, Value: value}, nil
}

// present is the test for any value at all.
func present(field Field) Node {
	if field.Scope != Named {
		return All{}
	}
	return Term{Field: field, Op: Exists}
}

// existence reads the name after _exists_.
func (p *parser) existence() (Node, error) {
	start := p.at
	field, _, found := p.field()
	if !found {
		return nil, p.fail(start, `%s needs the name of a field. Put an unusual name in quotes: %[1]s:"user name".`, existsName)
	}
	return present(field), nil
}

func (p *parser) regexp(field Field) (Node, error) {
	start := p.at
	var expression string
	if p.sees(`"`) {
		var err error
		if expression, err = p.quoted(); err != nil {
			return nil, err
		}
	} else {
		expression = p.rawWord()
		if p.at += len(expression); p.sees("(") {
			return nil, p.unquotedRegexp(start)
		}
	}
	tree, err := resyntax.Parse(expression, resyntax.Perl)
	if problem, ok := errors.AsType[*resyntax.Error](err); ok {
		return nil, p.fail(start, "the regular expression is not valid (%s: %s). Use RE2 syntax, with a backslash before punctuation that is meant literally.",
			problem.Code, excerpt(problem.Expr))
	}
	if p.regexpSize += expandedSize(tree); p.regexpSize > maxBytes {
		return nil, p.fail(start, "the regular expressions repeat too much. Use + or * in place of large counts such as {1000}.")
	}
	return Term{Field: field, Op: Regexp, Value: Value{Parts: []string{expression}, Quoted: true}}, nil
}

func (p *parser) unquotedRegexp(at int) error {
	return p.fail(at, `a regular expression with parentheses needs quotes, as in path~"^/(a|b)".`)
}

// expandedSize is about the length of an expression with its counted repeats written out, as compiling does.
func expandedSize(tree *resyntax.Regexp) int {
	size := 0
	if tree.Op == resyntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += expandedSize(sub)
	}
	return max(size, 1) * max(tree.Min, tree.Max, 1)
}

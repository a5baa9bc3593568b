package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of one query.
const (
	maxBytes   = 64 << 10
	maxNesting = 64
	maxTerms   = 1000
)

// Parse reads a query whole, or fails with a fault.Invalid that has the position of the problem.
// In the tree, no And holds an And, no Or an Or, and no Not a Not.
func Parse(text string) (Node, error) {
	p := parser{scanner: scanner{text: text}}
	if err := p.checkText(); err != nil {
		return nil, err
	}
	if p.skipSpace(); p.done() {
		return All{}, nil
	}
	node, err := p.or(nil)
	if err != nil {
		return nil, err
	}
	if !p.done() {
		return nil, p.strayParenthesis()
	}
	return node, nil
}

// parser descends through the logic. Its methods take the subject of the group that they are in,
// as in level:(a OR b), which is nil outside one.
type parser struct {
	scanner
	nesting, terms, regexpSize int
}

func (p *parser) checkText() error {
	for at, r := range p.text {
		if r == utf8.RuneError && !strings.HasPrefix(p.text[at:], string(utf8.RuneError)) {
			return p.fail(at, "the text is not valid UTF-8. Retype that character, or send the search as UTF-8.")
		}
		if at+utf8.RuneLen(r) > maxBytes {
			return p.fail(at, "the text passes the limit of %d KiB. Shorten it, or split it into several searches.", maxBytes>>10)
		}
	}
	return nil
}

func (p *parser) or(group *subject) (Node, error) {
	var parts []Node
	for {
		part, err := p.and(group)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		start := p.at
		if !p.takeOr() {
			return join[Or](parts), nil
		}
		if err := p.needOperand(start); err != nil {
			return nil, err
		}
	}
}

func (p *parser) and(group *subject) (Node, error) {
	var parts []Node
	for {
		part, err := p.negation(group)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		p.skipSpace()
		if start := p.at; p.takeAnd() {
			if err := p.needOperand(start); err != nil {
				return nil, err
			}
		} else if p.atOperandEnd() {
			return join[And](parts), nil
		}
	}
}

func (p *parser) atOperandEnd() bool { return p.done() || p.sees(")") || p.logicAhead() != "" }

// needOperand checks that something follows the operator that was just read from start.
func (p *parser) needOperand(start int) error {
	operator := p.text[start:p.at]
	if p.skipSpace(); p.atOperandEnd() {
		return p.fail(start, `%s needs a term after it. Add one, or write "%[1]s" in quotes to look for that text.`, operator)
	}
	return nil
}

func (p *parser) negation(group *subject) (Node, error) {
	negated := false
	for {
		start := p.at
		if p.takeLucenePrefix("+") {
			continue // "must match", which every term does already
		}
		if !p.takeKeyword("NOT") && !p.takeMinus(group) && !p.takeLucenePrefix("!") {
			break
		}
		if err := p.needOperand(start); err != nil {
			return nil, err
		}
		negated = !negated
	}
	node, err := p.operand(group)
	if err != nil || !negated {
		return node, err
	}
	return negate(node), nil
}

// takeMinus consumes a - that means NOT: not one that stands alone, starts --flag, or is the sign in delta:(-5 OR 5).
func (p *parser) takeMinus(group *subject) bool {
	after, found := strings.CutPrefix(p.rest(), "-")
	next, _ := utf8.DecodeRuneInString(after)
	isSign := group != nil && unicode.IsDigit(next)
	if !found || after == "" || next == '-' || next == ')' || unicode.IsSpace(next) || isSign {
		return false
	}
	return p.take("-")
}

// takeLucenePrefix consumes Lucene's + or ! before a group, a phrase or a field. Before a word it is punctuation.
func (p *parser) takeLucenePrefix(prefix string) bool {
	ahead := p.scanner
	if !ahead.take(prefix) {
		return false
	}
	if !ahead.sees("(") && !ahead.sees(`"`) && ahead.subject() == nil {
		return false
	}
	return p.take(prefix)
}

func (p *parser) operand(group *subject) (Node, error) {
	if logic := p.logicAhead(); logic != "" {
		return nil, p.fail(p.at, `%s needs a term before it. Add one, or write "%[1]s" in quotes to look for that text.`, logic)
	}
	switch {
	case p.sees(")"):
		return nil, p.strayParenthesis()
	case p.sees("("):
		return p.parenthesised(group)
	case group != nil:
		return p.test(*group)
	}
	start := p.at
	if about := p.subject(); about != nil {
		return p.fieldTest(*about, start)
	}
	return p.test(subject{})
}

func (p *parser) parenthesised(group *subject) (Node, error) {
	open := p.at
	if p.nesting++; p.nesting > maxNesting {
		return nil, p.fail(open, "parentheses are nested more than %d deep. Remove some of them.", maxNesting)
	}
	defer func() { p.nesting-- }()
	p.take("(")
	if p.skipSpace(); p.sees(")") {
		return nil, p.fail(open, "these parentheses are empty. Put a term between them, or put text such as \"main()\" in quotes.")
	}
	if !p.done() {
		node, err := p.or(group)
		if err != nil || p.take(")") {
			return node, err
		}
	}
	return nil, p.fail(open, `this parenthesis is never closed. Add a ), or write \( to look for one.`)
}

func (p *parser) strayParenthesis() error {
	return p.fail(p.at, `this parenthesis closes nothing. Remove it, or write \) to look for one.`)
}

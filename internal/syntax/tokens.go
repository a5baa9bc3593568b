package syntax

import (
	"iter"
	"strings"
)

type tokenKind uint8

const (
	noToken tokenKind = iota
	termToken
	// openToken is a parenthesis, with the field and operator before it if it has them.
	openToken
	closeToken
	// logicToken is AND, OR, NOT, or a sign that means one of them.
	logicToken
)

// token is a piece of text that need not be a whole query. Its places are byte offsets.
type token struct {
	kind       tokenKind
	start, end int
	// about is the token's own subject if it is named, and else that of the group around it.
	about                            subject
	named                            bool
	nameEnd, operatorEnd, valueStart int
	// group is the subject in force after the token, and depth the number of parentheses then open.
	group subject
	depth int
}

func (t token) lacksValue() bool { return t.kind == termToken && t.valueStart == t.end }

// tokens reads text with the parser's own scanner, but carries on past any mistake.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		p := parser{scanner: scanner{text: text}}
		groups := []*subject{nil}
		for p.skipSpace(); !p.done(); p.skipSpace() {
			group := groups[len(groups)-1]
			t := p.token(group)
			switch {
			case t.kind == openToken && t.named:
				groups = append(groups, &t.about)
			case t.kind == openToken:
				groups = append(groups, group)
			case t.kind == closeToken && len(groups) > 1:
				groups = groups[:len(groups)-1]
			}
			if t.end, t.depth = p.at, len(groups)-1; groups[t.depth] != nil {
				t.group = *groups[t.depth]
			}
			if !yield(t) {
				return
			}
		}
	}
}

func (p *parser) token(group *subject) token {
	t := token{kind: termToken, start: p.at, nameEnd: p.at, operatorEnd: p.at, valueStart: p.at}
	if group != nil {
		t.about = *group
	}
	switch {
	case p.take("("):
		t.kind = openToken
	case p.take(")"):
		t.kind = closeToken
	case p.takeAnd(), p.takeOr(), p.takeKeyword("NOT"), p.takeMinus(group), p.takeLucenePrefix("+"), p.takeLucenePrefix("!"),
		group == nil && p.rawWord() == "-" && p.take("-"):
		t.kind = logicToken
	default:
		p.looseTerm(&t, group == nil)
	}
	return t
}

func (p *parser) looseTerm(t *token, mayBeNamed bool) {
	if name := p.scanner; mayBeNamed {
		if about := p.subject(); about != nil {
			if !name.take("*") {
				name.field()
			}
			t.about, t.named, t.nameEnd = *about, true, name.at
		}
	}
	if ahead := p.scanner; t.about.op == Has && t.about.field.Scope != Default {
		if ahead.skipSpace(); ahead.takeComparison() != "" {
			t.about.op, p.scanner = Range, ahead
		}
	}
	t.operatorEnd, t.valueStart = p.at, p.at
	if spaced := p.skipSpace(); p.done() || p.sees(")") || spaced && p.keywordAhead() != "" {
		p.at = t.operatorEnd
		return
	}
	t.valueStart = p.at
	switch {
	case p.take("("):
		t.kind = openToken
	case t.about.field.Scope != Default && p.seesInterval():
		t.about.op = Regexp // like an expression, it is no value that could be offered
		length := strings.IndexAny(p.rest(), "]})")
		if length < 0 {
			length = len(p.rest())
		}
		p.at += length
		_ = p.take("]") || p.take("}")
	default:
		if p.sees(`~"`) {
			t.about.op = Regexp
			p.take("~")
		}
		p.looseValue()
	}
}

// looseValue reads quoted text or a word. Text whose quote is not closed runs to the end.
func (p *parser) looseValue() {
	if p.sees(`"`) {
		_, _ = p.quoted()
	} else {
		_, _ = p.bare(endsWord)
	}
}

package esquery

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/syntax"
)

// Lucene translates a query string, in which a space means OR.
func (t *Translator) Lucene(text string) (syntax.Node, error) { return t.lucene(text, anyField, false) }

func (t *Translator) lucene(text, field string, spaceIsAnd bool) (syntax.Node, error) {
	p := &lucene{Translator: t, spaceIsAnd: spaceIsAnd}
	return p.parseWhole("Lucene", text, func() (syntax.Node, error) { return p.clauses(field) })
}

type lucene struct {
	*Translator
	cursor
	spaceIsAnd bool
}

// occurrence is the part that a clause has in a boolean query.
type occurrence uint8

const (
	should occurrence = iota
	must
	mustNot
)

// boolean is Lucene's only way to combine clauses.
type boolean [3][]syntax.Node

// node needs one of the should clauses only where told to, or where nothing else is required.
func (b boolean) node(needsShould bool) syntax.Node {
	parts := b[must]
	if len(b[should]) > 0 && (needsShould || len(parts) == 0) {
		parts = append(parts, AnyOf(b[should]...))
	}
	for _, unwanted := range b[mustNot] {
		parts = append(parts, Negate(unwanted))
	}
	return syntax.AllOf(parts...)
}

// clauses follows Lucene, which has no precedence: an operator only marks its two neighbours. So a AND b OR c needs a and b.
func (p *lucene) clauses(field string) (syntax.Node, error) {
	var nodes []syntax.Node
	var parts []occurrence
	for len(nodes) == 0 || !p.done() && !p.sees(")") {
		isAnd := p.takeWord("AND", false) || p.take("&&") != ""
		isOr := !isAnd && (p.takeWord("OR", false) || p.take("||") != "")
		if last := len(parts) - 1; last < 0 && (isAnd || isOr) {
			return nil, p.unexpected()
		} else if isAnd && parts[last] != mustNot {
			parts[last] = must
		} else if isOr && p.spaceIsAnd && parts[last] != mustNot {
			parts[last] = should
		}
		part := should
		if p.takeWord("NOT", false) || p.take("-", "!") != "" {
			part = mustNot
		} else if p.take("+") != "" || isAnd || p.spaceIsAnd && !isOr {
			part = must
		}
		node, err := p.clause(field)
		if err != nil {
			return nil, err
		}
		nodes, parts = append(nodes, node), append(parts, part)
	}
	var all boolean
	for i, node := range nodes {
		all[parts[i]] = append(all[parts[i]], node)
	}
	return all.node(false), nil
}

func (p *lucene) clause(field string) (node syntax.Node, err error) {
	start := p.cursor
	if name := p.word(); name != "" && p.take(":") != "" {
		field = unescape(name)
	} else {
		p.cursor = start
	}
	if node, err = p.value(field); err != nil {
		return nil, err
	}
	for p.rest != "" && (p.rest[0] == '^' || p.rest[0] == '~') {
		if p.next() == '~' {
			p.Note("Fuzzy and proximity matches (~) are exact now, and may find fewer lines.")
		}
		p.rest = strings.TrimLeft(p.rest, "0123456789.")
	}
	return node, nil
}

func (p *lucene) value(field string) (syntax.Node, error) {
	switch opening := p.take("(", `"`, "/", "[", "{", "<=", ">=", "<", ">"); opening {
	case "(":
		node, err := p.nested(func() (syntax.Node, error) { return p.clauses(field) })
		if err != nil {
			return nil, err
		}
		return node, p.expect(")")
	case `"`:
		text, err := p.until('"', func() string { return string(p.next()) })
		if err != nil {
			return nil, err
		} else if field == "_exists_" {
			return Exists(text)
		}
		return p.match(field, []string{text}, true)
	case "/":
		expression, err := p.until('/', func() string { return `\` + string(p.next()) })
		if err != nil {
			return nil, err
		}
		return p.Pattern(field, expression, false)
	case "[", "{":
		return p.interval(field, opening)
	case "":
		word := p.word()
		if word == "" {
			return nil, p.unexpected()
		} else if field == "_exists_" {
			return Exists(unescape(word))
		}
		return p.Wildcard(field, word, false)
	default:
		return p.Compare(field, opening, p.bound())
	}
}

func (p *lucene) interval(field, opening string) (syntax.Node, error) {
	low := p.bound()
	if err := p.expect("TO"); err != nil {
		return nil, err
	}
	high, closing := p.bound(), p.take("]", "}")
	if closing == "" {
		return nil, p.unexpected()
	}
	operators := map[string]string{"[": ">=", "{": ">", "]": "<=", "}": "<"}
	var tests []syntax.Node
	for _, end := range [][2]string{{opening, low}, {closing, high}} {
		if end[1] != "*" {
			test, err := p.Compare(field, operators[end[0]], end[1])
			if err != nil {
				return nil, err
			}
			tests = append(tests, test)
		}
	}
	if len(tests) == 0 {
		return Exists(field)
	}
	return between(tests), nil
}

func (p *lucene) bound() string {
	if p.take(`"`) != "" {
		text, _ := p.until('"', func() string { return string(p.next()) }) // an empty bound is refused
		return text
	}
	return unescape(p.upTo(")]}"))
}

// word reads a term with its backslashes.
func (p *lucene) word() string {
	p.done()
	return p.upTo(`():^[]"{}~/!`)
}

func (p *lucene) upTo(marks string) string {
	start := p.rest
	for p.rest != "" {
		if r, _ := utf8.DecodeRuneInString(p.rest); unicode.IsSpace(r) || strings.ContainsRune(marks, r) {
			break
		}
		if p.next() == '\\' {
			p.next()
		}
	}
	return start[:len(start)-len(p.rest)]
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return regexp.MustCompile(`(?s)\\(.)`).ReplaceAllString(text, "$1")
}

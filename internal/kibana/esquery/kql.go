package esquery

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/syntax"
)

// KQL translates a query in Kibana's own language.
func (t *Translator) KQL(text string) (syntax.Node, error) {
	p := &kql{Translator: t}
	return p.parseWhole("KQL", text, func() (syntax.Node, error) { return p.or(place{}) })
}

type kql struct {
	*Translator
	cursor
}

// place is where in a query the parser is: in field:(...), or in the braces of a nested field.
type place struct{ field, path string }

func (p *kql) or(at place) (syntax.Node, error) {
	parts, err := p.list("or", func() (syntax.Node, error) {
		parts, err := p.list("and", func() (syntax.Node, error) { return p.operand(at) })
		return syntax.AllOf(parts...), err
	})
	return AnyOf(parts...), err
}

func (p *kql) list(operator string, part func() (syntax.Node, error)) (parts []syntax.Node, err error) {
	for more := true; more; more = p.takeWord(operator, true) {
		node, err := part()
		if err != nil {
			return nil, err
		}
		parts = append(parts, node)
	}
	return parts, nil
}

func (p *kql) operand(at place) (syntax.Node, error) {
	if p.takeWord("not", true) {
		node, err := p.nested(func() (syntax.Node, error) { return p.operand(at) })
		return Negate(node), err
	}
	if p.take("(") != "" {
		return p.group(at, ")")
	}
	parts, quoted, err := p.literal()
	if err != nil {
		return nil, err
	}
	if at.field != "" {
		return p.match(at.field, parts, quoted)
	}
	field := at.path + strings.Join(parts, "*")
	operator := p.take(":", "<=", ">=", "<", ">")
	switch {
	case operator == "":
		return p.match(anyField, parts, quoted)
	case field == "":
		return nil, p.unexpected()
	case operator == ":" && p.take("(") != "":
		return p.group(place{field: field}, ")")
	case operator == ":" && p.take("{") != "":
		p.Note("The fields under %s are tested as plain fields. Objects in an array do not have them.", field)
		return p.group(place{path: field + "."}, "}")
	}
	if parts, quoted, err = p.literal(); err != nil {
		return nil, err
	}
	if operator == ":" {
		return p.match(field, parts, quoted)
	}
	return p.Compare(field, operator, strings.Join(parts, "*"))
}

func (p *kql) group(at place, closing string) (syntax.Node, error) {
	node, err := p.nested(func() (syntax.Node, error) { return p.or(at) })
	if err != nil {
		return nil, err
	}
	return node, p.expect(closing)
}

// literal reads a value, split at its wildcards. Without quotes it runs on over spaces, up to an operator.
func (p *kql) literal() (parts []string, quoted bool, err error) {
	if p.take(`"`) != "" {
		text, err := p.until('"', p.escaped)
		return []string{text}, true, err
	}
	var part strings.Builder
	for !p.atLiteralEnd() {
		switch r := p.next(); {
		case r == '*':
			parts = append(parts, part.String())
			part.Reset()
		case r == '\\' && p.rest != "":
			part.WriteString(p.escaped())
		default:
			part.WriteRune(r)
		}
	}
	if len(parts) == 0 && part.Len() == 0 {
		return nil, false, p.unexpected()
	}
	return append(parts, part.String()), false, nil
}

func (p *kql) atLiteralEnd() bool {
	ahead := strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	if ahead == "" || strings.IndexByte(`():<>"{}`, ahead[0]) >= 0 {
		return true
	}
	return len(ahead) < len(p.rest) && (startsWithWord(ahead, "and", true) || startsWithWord(ahead, "or", true) || startsWithWord(ahead, "not", true))
}

func (p *kql) escaped() string {
	if p.rest[0] == 'u' && len(p.rest) >= 5 {
		if code, err := strconv.ParseUint(p.rest[1:5], 16, 16); err == nil {
			p.rest = p.rest[5:]
			return string(rune(code))
		}
	}
	for _, word := range []string{"and", "or", "not"} {
		if startsWithWord(p.rest, word, true) {
			return string(p.next())
		}
	}
	r := p.next()
	if at := strings.IndexRune("trn", r); at >= 0 {
		return "\t\r\n"[at : at+1]
	}
	if strings.ContainsRune(`\():<>"*{}`, r) {
		return string(r)
	}
	return `\` + string(r)
}

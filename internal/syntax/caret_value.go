package syntax

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// restAround parses the query with a stand-in for the value, and keeps the tests that a line must pass together with it.
// So the other side of an OR narrows nothing. A mistake after the value leaves what comes before it.
func restAround(before, after string, depth int) Node {
	const standIn = "\x00caret\x00"
	for _, after := range []string{after, after + strings.Repeat(")", depth), strings.Repeat(")", depth)} {
		if tree, err := Parse(before + quote(standIn) + " " + after); err == nil {
			rest, _ := besides(tree, standIn)
			return AllOf(rest...)
		}
	}
	return All{}
}

func besides(node Node, value string) (rest []Node, found bool) {
	switch node := node.(type) {
	case Term:
		isBound := func(b *Bound) bool { return b != nil && b.Text == value }
		return nil, slices.Contains(node.Value.Parts, value) || isBound(node.Low) || isBound(node.High)
	case Not:
		return besides(node.Node, value)
	case Or:
		for _, part := range node {
			if rest, found = besides(part, value); found {
				return rest, true
			}
		}
	case And:
		for i, part := range node {
			if rest, found = besides(part, value); found {
				return slices.Concat(node[:i], rest, node[i+1:]), true
			}
		}
	}
	return nil, false
}

// SpellName writes a field's name to stand at the caret.
func (c Caret) SpellName(name string) string {
	return printField(Field{Scope: Named, Name: name, Type: c.prefix})
}

// SpellValue writes a value to stand at the caret. It reports false for one that a search box cannot hold.
func (c Caret) SpellValue(value record.Value) (string, bool) {
	term, ok := having(c.Field, value).(Term)
	if !ok || term.Op != Equals {
		return "", false
	}
	text := term.Value.Parts[0]
	if _, isNumber := record.ParseNumber(text); isNumber && c.op == Range {
		term.Value.Quoted = false // or it would compare as text
	} else if (&scanner{text: text}).keywordAhead() != "" {
		term.Value.Quoted = true
	}
	return printValue(term.Value), true
}

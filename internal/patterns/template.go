package patterns

import (
	"strings"

	"github.com/logbay/logbay/internal/syntax"
)

// wildcard is the RE2 expression for a part of a template that varies.
type wildcard string

const (
	someText   wildcard = `\S+`
	someNumber wildcard = `\S*\d\S*`
	maybeText  wildcard = `\S*`
	someSpace  wildcard = `\s+`
	anyText    wildcard = `.*`
)

// part is literal text, or else a wildcard.
type part struct {
	text string
	wildcard
}

// template matches every message of a family.
type template struct {
	parts []part
	edges edges
}

// expression is what decides, here as in a search, whether a message matches.
func (t template) expression() string {
	var out strings.Builder
	out.WriteString("^")
	if t.edges&indented != 0 {
		out.WriteString(`\s*`)
	}
	for _, p := range t.parts {
		out.WriteString(literal(p.text) + string(p.wildcard))
	}
	switch {
	case t.edges&cut != 0:
	case t.edges&continued != 0:
		out.WriteString(`\s*(\n|$)`)
	default:
		out.WriteString("$")
	}
	return out.String()
}

func literal(text string) string {
	whole := syntax.Value{Parts: []string{text}}.WholePattern()
	return whole[len("^") : len(whole)-len("$")]
}

// String shows each run of wildcards as one Placeholder.
func (t template) String() string {
	var out strings.Builder
	for _, p := range t.parts {
		switch {
		case p.wildcard == "":
			out.WriteString(p.text)
		case p.wildcard == someSpace:
			out.WriteString(" ")
		case !strings.HasSuffix(out.String(), Placeholder):
			out.WriteString(Placeholder)
		}
	}
	if t.edges&cut != 0 {
		return strings.TrimRight(out.String(), blanks) + " …"
	}
	return out.String()
}

// Package grok compiles grok patterns and regular expressions with named captures.
//
// It gives the answers of Go's regexp, many times faster on log lines: a backtracking matcher that takes
// whole runs of characters goes first, and regexp takes over if that needs more than linear time.
package grok

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxInstructions bounds the work for each byte of a line.
const maxInstructions = 10_000

// Pattern is safe for concurrent use.
type Pattern struct {
	// Captures are in the order in which they open. Several may share a name.
	Captures []Capture

	linear *regexp.Regexp
	// quick is nil for an expression that only linear can run.
	quick program
}

// Capture is a named part of a Pattern.
type Capture struct {
	Name string
	// Type is int, float or empty.
	Type string

	group int
}

// Compile reads RE2 in which %{NAME}, %{NAME:field} and %{NAME:field:int} stand for the patterns of
// definitions or of the Library. A dot matches a line feed too, so that a stack trace stays with its message.
func Compile(pattern string, definitions map[string]string) (*Pattern, error) {
	e := expander{definitions: definitions, library: Library()}
	return e.compile(pattern)
}

// CompileRegexp is Compile for an expression in which %{ means nothing.
func CompileRegexp(expression string) (*Pattern, error) { return new(expander).compile(expression) }

func (e *expander) compile(pattern string) (*Pattern, error) {
	e.out.WriteString("(?s)")
	if err := e.expand(pattern, 0); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(e.out.String(), syntax.Perl)
	if err != nil {
		return nil, explain(err)
	}
	if compiled, err := syntax.Compile(tree.Simplify()); err != nil || len(compiled.Inst) > maxInstructions {
		return nil, errTooLarge
	}
	p := &Pattern{Captures: e.captures, quick: newProgram(tree)}
	if p.linear, err = regexp.Compile(e.out.String()); err != nil {
		return nil, explain(err)
	}
	for i := range p.Captures {
		if p.Captures[i].group = p.linear.SubexpIndex(groupName(i)); p.Captures[i].group < 0 {
			return nil, fmt.Errorf("the capture %q is inside brackets or quoted", p.Captures[i].Name)
		}
	}
	return p, nil
}

func groupName(capture int) string { return "c" + strconv.Itoa(capture) }

func explain(err error) error {
	bad, ok := errors.AsType[*syntax.Error](err)
	switch {
	case !ok:
		return err
	case bad.Code == syntax.ErrInvalidPerlOp, bad.Code == syntax.ErrInvalidNamedCapture:
		return fmt.Errorf("%.4q is not supported: RE2 has no lookahead, lookbehind or back-references", bad.Expr)
	case strings.HasPrefix(bad.Expr, "(?s)"): // the expanded text would only confuse
		return errors.New(bad.Code.String())
	}
	return fmt.Errorf("%s: %.40q", bad.Code, bad.Expr)
}

// Matcher holds the last match, and memory to use again. The zero value is ready.
type Matcher struct {
	text   string
	spans  []int
	stack  []choice
	budget int
}

// Match looks for the leftmost match anywhere in text.
func (m *Matcher) Match(p *Pattern, text string) bool {
	if m.text = text; p.quick != nil && p.quick.cannotStart(text) {
		return false
	}
	if p.quick != nil && utf8.ValidString(text) {
		m.spans = m.spans[:0]
		for range 2 * (p.linear.NumSubexp() + 1) {
			m.spans = append(m.spans, -1)
		}
		if found := m.search(p.quick); found || m.budget >= 0 {
			return found
		}
	}
	spans := p.linear.FindStringSubmatchIndex(text)
	m.spans = append(m.spans[:0], spans...)
	return spans != nil
}

// Text is what a capture of the last match holds. It is a view of the text, and empty if the capture took no part.
func (m *Matcher) Text(c Capture) string {
	if start := m.spans[2*c.group]; start >= 0 {
		return m.text[start:m.spans[2*c.group+1]]
	}
	return ""
}

// Spans returns the start and end of every match in text.
func (m *Matcher) Spans(p *Pattern, text string) [][]int {
	if !m.Match(p, text) { // as for most lines
		return nil
	}
	return p.linear.FindAllStringIndex(text, -1)
}

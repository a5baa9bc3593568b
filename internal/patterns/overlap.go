package patterns

import "strings"

// class is a set of characters.
type class uint8

const (
	digits class = 1 << iota
	others       // neither digits nor white space
	spaces
	lineBreaks

	nonBlank   = digits | others
	whiteSpace = spaces | lineBreaks
	inLine     = nonBlank | spaces
)

// step is one character of a template, or a class of them, which may repeat any number of times.
type step struct {
	class   class
	char    byte
	literal bool
	repeats bool
}

func classOf(char byte) class {
	switch {
	case char == '\n':
		return lineBreaks
	case isBlank(rune(char)):
		return spaces
	case '0' <= char && char <= '9':
		return digits
	}
	return others
}

// steps match at least what the expression does, in a message to which a line break has been added.
func (t template) steps() []step {
	var steps []step
	one := func(c class) step { return step{class: c} }
	many := func(c class) step { return step{class: c, repeats: true} }
	if t.edges&indented != 0 {
		steps = append(steps, many(whiteSpace))
	}
	for _, p := range t.parts {
		for _, char := range []byte(p.text) {
			steps = append(steps, step{class: classOf(char), char: char, literal: true})
		}
		switch p.wildcard {
		case someText:
			steps = append(steps, one(nonBlank), many(nonBlank))
		case someNumber:
			steps = append(steps, many(nonBlank), one(digits), many(nonBlank))
		case maybeText:
			steps = append(steps, many(nonBlank))
		case someSpace:
			steps = append(steps, one(whiteSpace), many(whiteSpace))
		case anyText:
			steps = append(steps, many(inLine))
		}
	}
	switch {
	case t.edges&cut != 0:
		return append(steps, many(inLine|lineBreaks))
	case t.edges&continued != 0:
		return append(steps, many(whiteSpace), one(lineBreaks), many(inLine|lineBreaks))
	}
	return append(steps, one(lineBreaks))
}

// startApart is a quick test that settles most pairs.
func startApart(a, b template) bool {
	x, y := a.parts[0].text, b.parts[0].text
	return !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x)
}

// overlap reports whether some message could match both. It walks the two side by side, and
// reached[j] says that some text takes a to the step in hand and b to step j.
func overlap(a, b []step) bool {
	reached, next := make([]bool, len(b)+1), make([]bool, len(b)+1)
	reached[0] = true
	first, last := 0, 0
	for i := 0; ; i++ {
		nextFirst, nextLast := len(b)+1, -1
		advance := func(j int) { next[j], nextFirst, nextLast = true, min(nextFirst, j), max(nextLast, j) }
		for j := first; j <= last; j++ {
			if !reached[j] {
				continue
			}
			if i == len(a) && j == len(b) {
				return true
			}
			reached[j] = false
			agree := i < len(a) && j < len(b) && a[i].class&b[j].class != 0 && (!a[i].literal || !b[j].literal || a[i].char == b[j].char)
			if j < len(b) && (b[j].repeats || agree && a[i].repeats) {
				reached[j+1], last = true, max(last, j+1)
			}
			if i < len(a) && (a[i].repeats || agree && b[j].repeats) {
				advance(j)
			} else if agree {
				advance(j + 1)
			}
		}
		if nextLast < 0 {
			return false
		}
		reached, next, first, last = next, reached, nextFirst, nextLast
	}
}

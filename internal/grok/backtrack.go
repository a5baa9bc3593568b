package grok

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A line may cost this many steps, and hold this many open choices, before regexp takes over.
const (
	stepsPerByte = 24
	spareSteps   = 2048
	maxChoices   = 1 << 14
)

// choice is a place to go back to. For a save it holds the value to restore.
type choice struct {
	instruction, at int
	// shortest is where a run may end at the earliest.
	shortest int
}

func (p program) anchored() bool {
	opening := &p[p[len(p)-1].next]
	return opening.op == anchor && opening.context == syntax.EmptyBeginText
}

// cannotStart rules out most lines by their first byte.
func (p program) cannotStart(text string) bool {
	return text != "" && text[0] < utf8.RuneSelf && p.anchored() && !p[len(p)-1].first.allows(text, 0)
}

// search leaves the budget negative if it gave up.
func (m *Matcher) search(p program) bool {
	m.budget = spareSteps + stepsPerByte*len(m.text)
	start := &p[len(p)-1]
	anchored := p.anchored()
	for at := 0; at <= len(m.text) && m.budget >= 0 && (at == 0 || !anchored); at++ {
		if start.first.allows(m.text, at) && m.matchAt(p, at) {
			return true
		}
	}
	return false
}

func (m *Matcher) matchAt(p program, at int) bool {
	m.stack = m.stack[:0]
	text := m.text
	for pc := len(p) - 1; ; {
		in, ok := &p[pc], true
		switch m.budget--; in.op {
		case accept:
			return true
		case literal:
			ok, at = strings.HasPrefix(text[at:], in.text), at+len(in.text)
		case run:
			at, ok = m.takeRun(p, pc, at)
		case lazyRun:
			at, ok = m.lengthen(p, pc, at)
		case fork:
			if !p[in.next].first.allows(text, at) {
				pc = in.other
				continue
			}
			if p[in.other].first.allows(text, at) {
				m.push(choice{instruction: pc, at: at})
			}
		case save:
			m.push(choice{instruction: pc, at: m.spans[in.slot]})
			m.spans[in.slot] = at
		case anchor:
			ok = contextAt(text, at)&in.context != 0
		}
		if pc = in.next; !ok {
			if pc, at, ok = m.goBack(p); !ok {
				return false
			}
		}
	}
}

func (m *Matcher) push(c choice) {
	if len(m.stack) < maxChoices {
		m.stack = append(m.stack, c)
	} else {
		m.budget = -1
	}
}

// goBack takes up the latest choice that has another way left.
func (m *Matcher) goBack(p program) (pc, at int, ok bool) {
	for len(m.stack) > 0 && m.budget >= 0 {
		last := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		in := &p[last.instruction]
		switch in.op {
		case fork:
			return in.other, last.at, true
		case run:
			at, ok = m.shorten(p, last.instruction, last.shortest, last.at)
		case lazyRun:
			at, ok = m.lengthen(p, last.instruction, last.at)
		default:
			m.spans[in.slot] = last.at
		}
		if ok {
			return in.next, at, true
		}
	}
	return 0, 0, false
}

func (m *Matcher) takeRun(p program, pc, at int) (end int, ok bool) {
	in, shortest := &p[pc], at
	for range in.least {
		size := in.class.step(m.text, shortest)
		if shortest += size; size == 0 {
			return 0, false
		}
	}
	if in.least == in.most {
		return shortest, true
	}
	end = in.class.skip(m.text, shortest, in.most-in.least)
	if m.budget -= end - at; in.final {
		return end, true
	}
	return m.shorten(p, pc, shortest, end)
}

// shorten returns the last place, from end back, at which what follows a run can start.
func (m *Matcher) shorten(p program, pc, shortest, end int) (at int, ok bool) {
	follows := &p[p[pc].next].first
	for at = end; at >= shortest; at-- {
		if follows.allows(m.text, at) {
			if at > shortest {
				m.push(choice{pc, at - 1, shortest})
			}
			return at, true
		}
	}
	return 0, false
}

// lengthen returns the first place, from at on, at which what follows a lazy run can start.
func (m *Matcher) lengthen(p program, pc, at int) (end int, ok bool) {
	class, follows := p[pc].class, &p[p[pc].next].first
	for ; ; m.budget-- {
		size := class.step(m.text, at)
		if follows.allows(m.text, at) {
			if size > 0 {
				m.push(choice{instruction: pc, at: at + size})
			}
			return at, true
		}
		if at += size; size == 0 {
			return 0, false
		}
	}
}

// contextAt needs only bytes, since the words of \b are ASCII.
func contextAt(text string, at int) syntax.EmptyOp {
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(text[at-1])
	}
	if at < len(text) {
		after = rune(text[at])
	}
	return syntax.EmptyOpContext(before, after)
}

package grok

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// program is an expression for the backtracking matcher. It starts at its last instruction.
type program []instruction

type operation uint8

const (
	accept  operation = iota
	literal           // text
	run               // least to most characters of a class, as many as possible
	lazyRun           // any number of them, as few as possible
	fork              // next, or else other
	save              // the place, as one end of a group
	anchor            // ^, $, \b and their like
)

type instruction struct {
	op          operation
	next, other int
	text        string
	class       *class
	least, most int
	slot        int
	context     syntax.EmptyOp
	// first holds every byte at which a match can go on from here.
	first byteSet
	// final is set for a run after which no shorter one could go on.
	final bool
}

type compiler struct {
	program program
	// unsupported is set by a loop that can match nothing, which backtracking would decide differently.
	unsupported bool
}

func newProgram(re *syntax.Regexp) program {
	c := compiler{program: program{{op: accept}}}
	c.add(instruction{op: save, next: c.emit(re, 0)})
	if c.unsupported {
		return nil
	}
	c.program.findFirsts()
	return c.program
}

func (c *compiler) add(in instruction) int {
	c.program = append(c.program, in)
	return len(c.program) - 1
}

// emit adds the instructions that match re and then go on at next, and returns the first of them.
func (c *compiler) emit(re *syntax.Regexp, next int) int {
	if c.unsupported = c.unsupported || len(c.program) > maxInstructions; c.unsupported {
		return next
	}
	if context, isAssertion := map[syntax.Op]syntax.EmptyOp{
		syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine, syntax.OpBeginText: syntax.EmptyBeginText,
		syntax.OpEndText: syntax.EmptyEndText, syntax.OpWordBoundary: syntax.EmptyWordBoundary, syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
	}[re.Op]; isAssertion {
		return c.add(instruction{op: anchor, context: context, next: next})
	}
	switch re.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpLiteral:
		return c.emitLiteral(re, next)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return c.add(instruction{op: run, class: classOf(re), least: 1, most: 1, next: next})
	case syntax.OpCapture:
		end := c.add(instruction{op: save, slot: 2*re.Cap + 1, next: next})
		return c.add(instruction{op: save, slot: 2 * re.Cap, next: c.emit(re.Sub[0], end)})
	case syntax.OpConcat:
		for _, part := range slices.Backward(re.Sub) {
			next = c.emit(part, next)
		}
	case syntax.OpAlternate:
		start := c.emit(re.Sub[len(re.Sub)-1], next)
		for _, part := range slices.Backward(re.Sub[:len(re.Sub)-1]) {
			start = c.add(instruction{op: fork, next: c.emit(part, next), other: start})
		}
		return start
	case syntax.OpStar:
		return c.emitRepeat(re, 0, -1, next)
	case syntax.OpPlus:
		return c.emitRepeat(re, 1, -1, next)
	case syntax.OpQuest:
		return c.emitRepeat(re, 0, 1, next)
	case syntax.OpRepeat:
		return c.emitRepeat(re, re.Min, re.Max, next)
	default:
		c.unsupported = true
	}
	return next
}

func (c *compiler) emitLiteral(re *syntax.Regexp, next int) int {
	if re.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(re.Rune, func(r rune) bool { return !utf8.ValidRune(r) }) {
		return c.add(instruction{op: literal, text: string(re.Rune), next: next})
	}
	for _, r := range slices.Backward(re.Rune) {
		next = c.add(instruction{op: run, class: classOfRune(r, re.Flags), least: 1, most: 1, next: next})
	}
	return next
}

// emitRepeat takes a negative most for no limit.
func (c *compiler) emitRepeat(re *syntax.Regexp, least, most, next int) int {
	body, lazy := re.Sub[0], re.Flags&syntax.NonGreedy != 0
	class, start := classOf(body), next
	choose := func(again int) instruction {
		if lazy {
			return instruction{op: fork, next: next, other: again}
		}
		return instruction{op: fork, next: again, other: next}
	}
	switch {
	case class != nil && !lazy:
		return c.add(instruction{op: run, class: class, least: least, most: most, next: next})
	case class != nil && most < 0:
		start = c.add(instruction{op: lazyRun, class: class, next: next})
	case most != 1 && mayBeEmpty(body):
		c.unsupported = true
	case most < 0:
		start = c.add(instruction{})
		loop := choose(c.emit(body, start))
		c.program[start] = loop
	default:
		for range most - least {
			start = c.add(choose(c.emit(body, start)))
		}
	}
	for range least {
		start = c.emit(body, start)
	}
	return start
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || mayBeEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !mayBeEmpty(part) })
	default:
		return true
	}
}

// findFirsts goes round until the loops have settled.
func (p program) findFirsts() {
	p[0].first = newClass(0, unicode.MaxRune).starts()
	p[0].first.add(endOfText)
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(p); i++ {
			in := &p[i]
			first := p[in.next].first
			switch {
			case in.op == literal:
				first = byteSet{}
				first.add(int(in.text[0]))
			case in.op == fork:
				first = first.with(p[in.other].first)
			case in.class != nil:
				own := in.class.starts()
				if in.final = !first.meets(own); in.least > 0 {
					first = byteSet{}
				}
				first = first.with(own)
			}
			changed, in.first = changed || first != in.first, first
		}
	}
}

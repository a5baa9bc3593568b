package grok

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// class is a set of characters.
type class struct {
	// bytes holds its ASCII and, if it has all other characters, their bytes too.
	bytes [256]bool
	// ranges holds pairs of the first and last of its characters beyond ASCII.
	ranges []rune
}

// classOf returns nil unless re matches exactly one character.
func classOf(re *syntax.Regexp) *class {
	switch {
	case re.Op == syntax.OpCharClass:
		return newClass(re.Rune...)
	case re.Op == syntax.OpAnyChar:
		return newClass(0, unicode.MaxRune)
	case re.Op == syntax.OpAnyCharNotNL:
		return newClass(0, '\n'-1, '\n'+1, unicode.MaxRune)
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1:
		return classOfRune(re.Rune[0], re.Flags)
	}
	return nil
}

func classOfRune(r rune, flags syntax.Flags) *class {
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); other != r && flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	return newClass(ranges...)
}

func newClass(ranges ...rune) *class {
	c := &class{}
	for i := 0; i < len(ranges); i += 2 {
		first, last := ranges[i], ranges[i+1]
		if last >= utf8.RuneSelf {
			c.ranges = append(c.ranges, first, last)
		}
		if first <= utf8.RuneSelf && last == unicode.MaxRune {
			last = 0xFF
		} else {
			last = min(last, utf8.RuneSelf-1)
		}
		for b := first; b <= last; b++ {
			c.bytes[b] = true
		}
	}
	return c
}

// step returns the length of the character at that place if it is in the class, or else 0.
func (c *class) step(text string, at int) int {
	switch {
	case at < len(text) && text[at] >= utf8.RuneSelf:
		return c.stepWide(text[at:])
	case at < len(text) && c.bytes[text[at]]:
		return 1
	}
	return 0
}

func (c *class) stepWide(text string) int {
	r, size := utf8.DecodeRuneInString(text)
	for i := 0; i < len(c.ranges); i += 2 {
		if c.ranges[i] <= r && r <= c.ranges[i+1] {
			return size
		}
	}
	return 0
}

// skip returns the end of the run that starts at that place, of up to most characters unless that is negative.
func (c *class) skip(text string, at, most int) int {
	for ; most != 0; most-- {
		if most < 0 {
			for at < len(text) && c.bytes[text[at]] {
				at++
			}
		}
		size := c.step(text, at)
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

// starts is the bytes with which its characters can start.
func (c *class) starts() (set byteSet) {
	for b := range endOfText {
		if b < utf8.RuneSelf && c.bytes[b] || b >= firstLeadByte && len(c.ranges) > 0 {
			set.add(b)
		}
	}
	return set
}

// byteSet has a bit for each byte, and one for the end of the text. It never holds a byte from the middle of a character.
type byteSet [5]uint64

const (
	endOfText     = 256
	firstLeadByte = 0xC0
)

func (s *byteSet) add(b int) { s[b>>6] |= 1 << (b & 63) }

func (s *byteSet) allows(text string, at int) bool {
	b := endOfText
	if at < len(text) {
		b = int(text[at])
	}
	return s[b>>6]&(1<<(b&63)) != 0
}

func (s *byteSet) with(other byteSet) byteSet {
	for i := range other {
		other[i] |= s[i]
	}
	return other
}

func (s *byteSet) meets(other byteSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

package syntax

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Part is a stretch of a field's text.
type Part struct {
	Text  string
	Match bool
}

// Highlighter marks what a query's positive terms match.
type Highlighter struct {
	finders      []finder
	searchFields []string
}

// finder calls mark with the byte range of each match of one term.
type finder struct {
	field Field
	find  func(text string, mark func(start, end int))
}

// NewHighlighter prepares the terms of a tree that Parse returned. searchFields replace the default ones.
func NewHighlighter(node Node, searchFields ...string) *Highlighter {
	h := &Highlighter{searchFields: searchFields}
	if len(searchFields) == 0 {
		h.searchFields = DefaultSearchFields()
	}
	walk(node, true, func(term Term, positive bool) bool {
		switch {
		case !positive:
		case term.Op == Has:
			h.finders = append(h.finders, finder{term.Field, wordFinder(term.Value)})
		case term.Op == Equals:
			h.finders = append(h.finders, finder{term.Field, patternFinder(term.Value.WholePattern())})
		case term.Op == Regexp:
			h.finders = append(h.finders, finder{term.Field, patternFinder(term.Value.Parts[0])})
		}
		return true
	})
	return h
}

// Split cuts a field's text into parts that, joined, are the text again. Its time is linear in the text's length.
func (h *Highlighter) Split(field, text string) []Part {
	var marked []bool
	for _, f := range h.finders {
		if !h.covers(f.field, field) {
			continue
		}
		f.find(text, func(start, end int) {
			if marked == nil {
				marked = make([]bool, len(text))
			}
			for i := start; i < end; i++ {
				marked[i] = true
			}
		})
	}
	if marked == nil {
		return []Part{{Text: text}}
	}
	var parts []Part
	for len(marked) > 0 {
		length := slices.Index(marked, !marked[0])
		if length < 0 {
			length = len(marked)
		}
		parts = append(parts, Part{Text: text[:length], Match: marked[0]})
		text, marked = text[length:], marked[length:]
	}
	return parts
}

func (h *Highlighter) covers(f Field, name string) bool {
	return f.Scope == Anywhere || f.Scope == Named && f.Name == name || f.Scope == Default && IsUnder(name, h.searchFields)
}

// wordFinder is WordPattern made fit to resume in the middle of a text, where ^ would match wrongly.
// A space before the text stands in for it, and each search resumes on the last character of the match before.
func wordFinder(value Value) func(string, func(start, end int)) {
	pattern := "(" + value.wordText() + ")"
	if value.startsWithWord() {
		pattern = "(?:" + notWordRune + ")" + pattern
	}
	if value.endsWithWord() {
		pattern += "(?:$|" + notWordRune + ")"
	}
	expression := regexp.MustCompile(pattern)
	return func(text string, mark func(start, end int)) {
		padded, from, done := " "+text, 1, 0
		for {
			if value.startsWithWord() {
				_, size := utf8.DecodeLastRuneInString(padded[:from])
				from -= size
			}
			match := expression.FindStringSubmatchIndex(padded[from:])
			if match == nil {
				return
			}
			start, end := from+match[2]-1, from+match[3]-1
			// A wildcard at an end takes in the rest of the word, as a reader expects of conn*.
			if value.Parts[0] == "" {
				start = done + len(strings.TrimRightFunc(text[done:start], IsWordRune))
			}
			if value.Parts[len(value.Parts)-1] == "" {
				end = len(text) - len(strings.TrimLeftFunc(text[end:], IsWordRune))
			}
			mark(start, end)
			from, done = end+1, end
		}
	}
}

func patternFinder(pattern string) func(string, func(start, end int)) {
	expression := regexp.MustCompile(pattern)
	return func(text string, mark func(start, end int)) {
		// An expression such as a*b|a reads to the end of the text for every match, so long texts get fewer.
		const leastMatches, budget = 16, 1 << 18
		for _, match := range expression.FindAllStringIndex(text, max(leastMatches, budget/(len(text)+1))) {
			mark(match[0], match[1])
		}
	}
}

package patterns

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	rarestWords = 3
	// These leave half of what a search may hold for the search that the pattern is added to.
	maxQueryBytes = 32 << 10
	maxQueryTerms = 500
)

// Query is the search that finds a pattern's messages. No message is found by the searches of two patterns.
// It reports false for a pattern that overlaps more others than a search can exclude.
//
// withWords adds the pattern's rarest words, which changes only the speed: an index can then skip
// the blocks that lack them, but testing them is a waste where every block has the pattern.
func (s *Set) Query(pattern int, withWords bool) (syntax.Node, bool) {
	own := s.patterns[pattern]
	if pattern == s.blank {
		return syntax.Not{Node: messageTerm(syntax.Regexp, `\S`)}, true
	}
	var tests []syntax.Node
	if withWords {
		words := s.Words(pattern)
		for _, word := range words[:min(len(words), rarestWords)] {
			tests = append(tests, messageTerm(syntax.Has, word))
		}
	}
	tests = append(tests, messageTerm(syntax.Regexp, own.expression()))
	size := len(syntax.Print(syntax.AllOf(tests...)))
	for i, earlier := range s.patterns[:pattern] {
		if !earlier.used || i == s.blank || !own.overlaps(earlier) {
			continue
		}
		exclusion := syntax.Not{Node: messageTerm(syntax.Regexp, earlier.expression())}
		tests, size = append(tests, exclusion), size+1+len(syntax.Print(exclusion))
		if size > maxQueryBytes || len(tests) > maxQueryTerms {
			return nil, false
		}
	}
	return syntax.AllOf(tests...), true
}

// Words are those that a search finds in every message of a pattern, the rarest first.
func (s *Set) Words(pattern int) []string {
	words := s.patterns[pattern].searchWords()
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(s.frequency[a], s.frequency[b]) })
	return words
}

func (p *pattern) overlaps(other *pattern) bool {
	if startApart(p.template, other.template) {
		return false
	}
	for _, each := range []*pattern{p, other} {
		if each.steps == nil {
			each.steps = each.template.steps()
		}
	}
	return overlap(p.steps, other.steps)
}

func messageTerm(op syntax.Op, text string) syntax.Term {
	return syntax.Term{
		Field: syntax.Field{Scope: syntax.Named, Name: record.Message}, Op: op,
		Value: syntax.Value{Parts: []string{text}, Quoted: op == syntax.Regexp},
	}
}

// outline is the template with a digit for whatever could join the text next to it. Its own text has no digits.
func (t template) outline() string {
	var out strings.Builder
	for _, p := range t.parts {
		switch p.wildcard {
		case "":
			out.WriteString(p.text)
		case someSpace:
			out.WriteString(" ")
		default:
			out.WriteString("0")
		}
	}
	if t.edges&cut != 0 {
		out.WriteString("0")
	}
	return out.String()
}

// loneWords stand between white space in every message that matches.
func (t template) loneWords() []string {
	return slices.DeleteFunc(strings.FieldsFunc(t.outline(), isBlank), func(word string) bool { return strings.Contains(word, "0") })
}

// searchWords are found by a search in every message that matches.
func (t template) searchWords() (words []string) {
	outline := t.outline()
	for start, end := range syntax.Words(outline) {
		word := outline[start:end]
		if len(word) >= 3 && !strings.ContainsFunc(word, unicode.IsNumber) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

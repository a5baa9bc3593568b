// Package patterns groups messages into templates, and gives each a search that finds its messages and no others.
//
// A message is split into words and plain values, such as numbers and paths. Messages with the same words are a
// family, and families that differ only in words that look like values are merged. A family's template is a regular
// expression. Templates can overlap, so they are ordered, the most specific first: a message belongs to the first
// that it matches, and a template's search excludes the earlier ones that it overlaps.
package patterns

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// Placeholder stands for what varies, in the text of a pattern.
	Placeholder = "<*>"
	// None is the pattern of a message that has none.
	None = -1
	// maxPatterns bounds the work on messages that are all different. The most frequent are kept.
	maxPatterns = 10_000
)

// Set is the patterns of some messages, numbered from 0. It is not for concurrent use.
type Set struct {
	patterns []*pattern
	// byWord lists each pattern under the rarest word that stands alone in it, or else under "".
	byWord map[string][]int
	// blank is the pattern of messages with nothing to see.
	blank int
	// frequency is the number of messages whose pattern has a word.
	frequency map[string]int
}

type pattern struct {
	matcher
	family family
	// literals is the length of the text that does not vary.
	literals int
	text     string
	used     bool
	steps    []step
}

// Find returns the patterns of messages, and the number of each message's pattern.
func Find(messages []string) (*Set, []int) {
	distinct, shapes := shapesOf(messages)
	set := newSet(merge(distinct))
	own := make(map[*shape]int, len(distinct))
	for i, p := range set.patterns {
		for _, s := range p.family {
			own[s] = i
		}
	}
	numbers := make([]int, len(messages))
	for i, message := range messages {
		known, ok := own[shapes[i]]
		if !ok {
			known = None
		}
		if numbers[i] = set.first(message, known); numbers[i] != None {
			set.patterns[numbers[i]].used = true
		}
	}
	for word, listed := range set.byWord {
		set.byWord[word] = slices.DeleteFunc(listed, func(i int) bool { return !set.patterns[i].used })
	}
	return set, numbers
}

func newSet(families []family) *Set {
	if len(families) > maxPatterns {
		slices.SortStableFunc(families, func(a, b family) int { return cmp.Compare(b.lines(), a.lines()) })
		families = families[:maxPatterns]
	}
	set := &Set{byWord: map[string][]int{}, frequency: map[string]int{}, blank: None}
	shared := map[string]int{}
	for _, f := range families {
		p := &pattern{matcher: matcher{template: f.template()}, family: f}
		p.text = p.String()
		for _, part := range p.parts {
			p.literals += len(part.text)
		}
		for _, word := range p.loneWords() {
			shared[word]++
		}
		for _, word := range p.searchWords() {
			set.frequency[word] += f.lines()
		}
		set.patterns = append(set.patterns, p)
	}
	slices.SortStableFunc(set.patterns, func(a, b *pattern) int {
		return cmp.Or(cmp.Compare(b.literals, a.literals), cmp.Compare(a.breadth(), b.breadth()), cmp.Compare(a.text, b.text))
	})
	for i, p := range set.patterns {
		switch words := p.loneWords(); {
		case len(p.parts) == 0:
			set.blank = i
		case len(words) == 0:
			set.byWord[""] = append(set.byWord[""], i)
		default:
			rarest := slices.MinFunc(words, func(a, b string) int { return cmp.Compare(shared[a], shared[b]) })
			set.byWord[rarest] = append(set.byWord[rarest], i)
		}
	}
	return set
}

// breadth orders templates that have as much text as each other.
func (t template) breadth() (breadth int) {
	for _, p := range t.parts {
		switch p.wildcard {
		case anyText:
			breadth += maxPieces
		case someText, maybeText:
			breadth++
		}
	}
	return breadth
}

// Len is the number of patterns. Some may have lost all their messages to others.
func (s *Set) Len() int { return len(s.patterns) }

// Text shows a pattern, with a Placeholder wherever its messages vary.
func (s *Set) Text(pattern int) string { return s.patterns[pattern].text }

// Match returns the pattern whose search finds a message, or None.
func (s *Set) Match(message string) int { return s.first(message, None) }

// first is the first pattern that matches, given one that is known to, or None.
func (s *Set) first(message string, known int) int {
	if strings.Trim(message, blanks) == "" {
		return s.blank
	}
	try := func(word string) {
		for _, i := range s.byWord[word] {
			if known != None && i >= known {
				return
			}
			if s.patterns[i].matches(message) {
				known = i
			}
		}
	}
	try("")
	var tried []string
	for word := range strings.FieldsFuncSeq(message, isBlank) {
		if len(s.byWord[word]) > 0 && !slices.Contains(tried, word) {
			try(word)
			tried = append(tried, word)
		}
	}
	return known
}

package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/fault"
)

// scanner reads the pieces of a query: white space, keywords, quoted text and bare words.
type scanner struct {
	text string
	at   int // a byte offset
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) done() bool { return s.at == len(s.text) }

func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.rest(), prefix) }

func (s *scanner) take(prefix string) bool {
	if !s.sees(prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

// skipSpace reports whether there was any to skip.
func (s *scanner) skipSpace() bool {
	start := s.at
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.rest(), unicode.IsSpace))
	return s.at > start
}

func endsWord(r rune) bool { return r == '(' || r == ')' || unicode.IsSpace(r) }

func (s *scanner) atWordEnd() bool {
	r, _ := utf8.DecodeRuneInString(s.rest())
	return s.done() || endsWord(r)
}

// rawWord is the text up to the next white space or parenthesis. It is not consumed.
func (s *scanner) rawWord() string {
	if end := strings.IndexFunc(s.rest(), endsWord); end >= 0 {
		return s.rest()[:end]
	}
	return s.rest()
}

// takeKeyword consumes word, in any letter case, if it stands alone.
func (s *scanner) takeKeyword(word string) bool {
	after := scanner{s.text, s.at + len(word)}
	if after.at > len(s.text) || !strings.EqualFold(s.text[s.at:after.at], word) {
		return false
	}
	if !after.atWordEnd() && !after.sees(`"`) {
		return false
	}
	s.at = after.at
	return true
}

func (s *scanner) takeAnd() bool { return s.takeKeyword("AND") || s.take("&&") }

func (s *scanner) takeOr() bool { return s.takeKeyword("OR") || s.take("||") }

// logicAhead is the AND or OR that comes next, as it was typed, or "".
func (s *scanner) logicAhead() string {
	ahead := *s
	if ahead.takeAnd() || ahead.takeOr() {
		return s.text[s.at:ahead.at]
	}
	return ""
}

// keywordAhead is logicAhead with NOT as well.
func (s *scanner) keywordAhead() string {
	if ahead := *s; ahead.takeKeyword("NOT") {
		return s.text[s.at:ahead.at]
	}
	return s.logicAhead()
}

// quoted reads from an opening quote to its closing one.
func (s *scanner) quoted() (string, error) {
	open := s.at
	s.at++
	var text strings.Builder
	for !s.done() {
		switch {
		case s.take(`"`):
			return text.String(), nil
		case s.take(`\"`):
			text.WriteByte('"')
		case s.take(`\\`):
			text.WriteByte('\\')
		default:
			text.WriteByte(s.text[s.at])
			s.at++
		}
	}
	return "", s.fail(open, `this quote is never closed. Add a closing ", or write \" to look for a quote.`)
}

// bare reads an unquoted word, split at its wildcards, up to a rune for which ends is true.
func (s *scanner) bare(ends func(rune) bool) ([]string, error) {
	var parts []string
	var part strings.Builder
	for !s.done() {
		r, size := utf8.DecodeRuneInString(s.rest())
		if ends(r) {
			break
		}
		s.at += size
		switch r {
		case '*':
			if part.Len() > 0 || parts == nil { // ** is *
				parts = append(parts, part.String())
				part.Reset()
			}
		case '\\':
			if s.done() {
				return nil, s.fail(s.at-1, `nothing follows this backslash. Write \\ to look for one.`)
			}
			r, size = utf8.DecodeRuneInString(s.rest())
			s.at += size
			part.WriteRune(r)
		default:
			part.WriteRune(r)
		}
	}
	return append(parts, part.String()), nil
}

// fail reports a problem at a byte offset, which users are told as a count of characters.
func (s *scanner) fail(at int, format string, args ...any) error {
	position := utf8.RuneCountInString(s.text[:at]) + 1
	err := fault.InField("q", "At position %d of the search, %s", position, fmt.Sprintf(format, args...))
	err.Position = position
	return err
}

// excerpt keeps a message short when it repeats what was typed.
func excerpt(text string) string {
	const length = 40
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	return fmt.Sprintf("%.*s…", length, text)
}

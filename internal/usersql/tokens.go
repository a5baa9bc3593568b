package usersql

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word, a number, a quoted text or one other character. The parser keeps its own tokens to itself.
type token struct {
	text  string
	start int
}

func (t token) end() int            { return t.start + len(t.text) }
func (t token) is(word string) bool { return strings.EqualFold(t.text, word) }
func (t token) isString() bool      { return strings.HasPrefix(t.text, "'") }
func (t token) isQuotedName() bool  { return t.text != "" && (t.text[0] == '`' || t.text[0] == '"') }
func (t token) isNumber() bool      { return t.text != "" && '0' <= t.text[0] && t.text[0] <= '9' }

type tokens []token

// at is the zero token beyond either end.
func (all tokens) at(i int) token {
	if i < 0 || i >= len(all) {
		return token{}
	}
	return all[i]
}

// scan leaves out spaces and comments. A quote that is never closed runs to the end.
func scan(text string) (all tokens) {
	for at := 0; at < len(text); {
		rest := text[at:]
		first, length := utf8.DecodeRuneInString(rest)
		skipped := unicode.IsSpace(first) || first == '\uFEFF'
		switch {
		case strings.HasPrefix(rest, "--"), strings.HasPrefix(rest, "# "):
			length, skipped = lengthThrough(rest, "\n"), true
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			length, skipped = 2+lengthThrough(rest[2:], "*/"), true
		case strings.HasPrefix(rest, "/*"):
			length = len(rest)
		case first == '\'' || first == '"' || first == '`':
			length, _ = quotedLength(rest)
		case isWordRune(first):
			length = len(rest) - len(strings.TrimLeftFunc(rest, isWordRune))
		}
		if !skipped {
			all = append(all, token{rest[:length], at})
		}
		at += length
	}
	return all
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func lengthThrough(text, end string) int {
	if at := strings.Index(text, end); at >= 0 {
		return at + len(end)
	}
	return len(text)
}

func quotedLength(text string) (length int, closed bool) {
	for at := 1; at < len(text); at++ {
		switch {
		case text[at] == '\\', text[at] == text[0] && at+1 < len(text) && text[at+1] == text[0]:
			at++
		case text[at] == text[0]:
			return at + 1, true
		}
	}
	return len(text), false
}

package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SpacelessScripts is the inside of an RE2 character class: the scripts that are written without spaces,
// or searched as such. U+30FC lengthens a Japanese vowel, but Unicode gives it to no one script.
const SpacelessScripts = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\x{30FC}`

const (
	// notWordRune matches one character for which IsWordRune is false.
	notWordRune = `[^\pL\pM\pN]|[` + SpacelessScripts + `]`
	// notWordASCII is the part of that in ASCII.
	notWordASCII = `[\x00-\x2F\x3A-\x40\x5B-\x60\x7B-\x7F]`
	// spaceRunes is unicode.IsSpace as the inside of a class; RE2's \s is ASCII only.
	spaceRunes = `\t-\r\x{85}\pZ`
)

// IsWordRune reports whether r is a word character: a term cannot begin or end between two of them.
func IsWordRune(r rune) bool {
	if !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) {
		return false
	}
	return r < utf8.RuneSelf || r != 0x30FC && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// WordPattern is the RE2 expression that decides a Has term. RE2 cannot look around,
// so a match includes the character on either side that shows the word to end there.
func (v Value) WordPattern() string { return v.Bounded().Exact() }

// Bounded is the term's text, with the ends at which a word must stop.
func (v Value) Bounded() Bounded { return Bounded{v.wordText(), v.startsWithWord(), v.endsWithWord()} }

// Bounded is a pattern for some text that, at one end or both, may not touch a word character.
type Bounded struct {
	text       string
	start, end bool
}

// Exact is the RE2 expression that decides.
func (b Bounded) Exact() string { return b.between(notWordRune) }

// AmongASCII is Exact where the characters on either side are ASCII, and matches nowhere else.
// It compiles a hundred times faster.
func (b Bounded) AmongASCII() string { return b.between(notWordASCII) }

func (b Bounded) between(boundary string) string {
	pattern := b.text
	if b.start {
		pattern = `(?:^|` + boundary + `)` + pattern
	}
	if b.end {
		pattern += `(?:$|` + boundary + `)`
	}
	return pattern
}

// WholePattern is the RE2 expression that decides an Equals term with wildcards.
func (v Value) WholePattern() string {
	parts := make([]string, len(v.Parts))
	for i, part := range v.Parts {
		parts[i] = literalPattern(part)
	}
	return "^" + strings.Join(parts, `(?s:.*)`) + "$"
}

func (v Value) startsWithWord() bool {
	first, _ := utf8.DecodeRuneInString(v.Parts[0])
	return IsWordRune(first)
}

func (v Value) endsWithWord() bool {
	last, _ := utf8.DecodeLastRuneInString(v.Parts[len(v.Parts)-1])
	return IsWordRune(last)
}

// wordText matches the term's own text. A wildcard at either end only lifts the boundary there, so it is left out.
func (v Value) wordText() string {
	var parts []string
	for _, part := range v.Parts {
		if v.Quoted {
			parts = append(parts, phrasePattern(part))
		} else if part != "" {
			parts = append(parts, literalPattern(part))
		}
	}
	return `(?i:` + strings.Join(parts, `[^`+spaceRunes+`]*?`) + `)`
}

func phrasePattern(phrase string) string {
	var pattern strings.Builder
	inSpace := false
	for _, r := range phrase {
		if !unicode.IsSpace(r) {
			pattern.WriteString(literalPattern(string(r)))
		} else if !inSpace {
			pattern.WriteString(`[` + spaceRunes + `]+`)
		}
		inSpace = unicode.IsSpace(r)
	}
	return pattern.String()
}

// literalPattern matches exactly text, and holds no control character itself.
func literalPattern(text string) string {
	var pattern strings.Builder
	for _, r := range regexp.QuoteMeta(text) {
		switch {
		case r == '\n':
			pattern.WriteString(`\n`)
		case r == '\t':
			pattern.WriteString(`\t`)
		case unicode.IsControl(r):
			// In a class, so that ClickHouse cannot take the digits for text that every match must hold.
			fmt.Fprintf(&pattern, `[\x%02X]`, r)
		default:
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}

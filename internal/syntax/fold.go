package syntax

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words yields the start and end of each word in text. In a script without spaces, each letter is one.
func Words(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			first, length := utf8.DecodeRuneInString(text[start:])
			word := IsWordRune(first)
			if word {
				length = len(text[start:]) - len(strings.TrimLeftFunc(text[start:], IsWordRune))
			}
			if (word || unicode.IsLetter(first)) && !yield(start, start+length) {
				return
			}
			start += length
		}
	}
}

// AppendFolded appends the one spelling that a word shares with all that a search takes for it.
// For ASCII that is upper case.
func AppendFolded(out []byte, word string) []byte {
	for _, r := range word {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		out = utf8.AppendRune(out, least)
	}
	return out
}

// AnyWord is Value.Bounded for several whole words at once.
func AnyWord(words []string) Bounded {
	patterns := make([]string, len(words))
	for i, word := range words {
		patterns[i] = literalPattern(word)
	}
	return Bounded{`(?i:` + strings.Join(patterns, "|") + `)`, true, true}
}

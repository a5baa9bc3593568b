package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	// maxWords bounds the words that are looked up for one term. More would narrow no further.
	maxWords = 16
	// minFragment is the shortest run of letters that ClickHouse looks for in an index's dictionary.
	minFragment = 4
)

// words is what any text that matches a term must contain.
type words struct {
	whole []string
	// fragment is ASCII letters from a word that a wildcard leaves open.
	fragment string
	// plain says that the term asks for nothing but one word of ASCII letters.
	plain bool
}

func wordsOf(term syntax.Term) words {
	var w words
	if term.Op != syntax.Has && term.Op != syntax.Equals {
		return w
	}
	parts := term.Value.Parts
	for i, part := range parts {
		for start, end := range wordSpans(part) {
			first, _ := utf8.DecodeRuneInString(part[start:])
			open := syntax.IsWordRune(first) && (start == 0 && i > 0 || end == len(part) && i < len(parts)-1)
			if !open {
				w.whole = append(w.whole, part[start:end])
				continue
			}
			for letters := range strings.FieldsFuncSeq(part[start:end], func(r rune) bool { return !isASCIILetter(r) }) {
				if len(letters) >= max(minFragment, len(w.fragment)+1) {
					w.fragment = letters
				}
			}
		}
	}
	w.whole = w.whole[:min(len(w.whole), maxWords)]
	w.plain = term.Op == syntax.Has && len(parts) == 1 && parts[0] != "" &&
		!strings.ContainsFunc(parts[0], func(r rune) bool { return !isASCIILetter(r) })
	return w
}

// wordSpans yields the start and end of each word. In a script without spaces, each letter is one.
func wordSpans(text string) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			first, length := utf8.DecodeRuneInString(text[start:])
			if syntax.IsWordRune(first) {
				length = len(text[start:]) - len(strings.TrimLeftFunc(text[start:], syntax.IsWordRune))
			}
			if (syntax.IsWordRune(first) || unicode.IsLetter(first)) && !yield(start, start+length) {
				return
			}
			start += length
		}
	}
}

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func (w words) where(keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(w.whole), func(word string) bool { return !keep(word) })
}

// narrow is a condition that indexes can answer, and that holds wherever the words are.
func (c *filterCompiler) narrow(indexes []catalog.WordIndex, w words) string {
	var conditions []string
	for _, index := range indexes {
		switch index.Kind {
		case catalog.LetterPostings:
			// Not a hint: this index answers for single rows, so the exact test runs on those alone.
			letters := w.where(func(word string) bool { return !hasDigit(word) })
			conditions = append(conditions, hasWords("hasAllTokens", index, letters), c.hint(contains(index, w.fragment)))
		case catalog.DigitBloom:
			conditions = append(conditions, c.hint(hasWords("hasAll", index, w.where(hasDigit))))
		case catalog.WordBloom:
			conditions = append(conditions, c.hint(hasWords("hasAll", index, w.whole)))
		case catalog.OwnText:
			conditions = append(conditions, c.hint(hasWords("hasAllTokens", index, w.whole)))
		case catalog.OwnTokenBF:
			for _, word := range w.where(isASCII) {
				conditions = append(conditions, c.hint("hasToken("+index.SQL+", "+logdb.Quote(strings.ToUpper(word))+")"))
			}
		case catalog.OwnNgramBF:
			for _, word := range append(w.where(isASCII), w.fragment) {
				conditions = append(conditions, c.hint(contains(index, word)))
			}
		}
	}
	return and(conditions...)
}

func hasWords(function string, index catalog.WordIndex, words []string) string {
	if len(words) == 0 {
		return always
	}
	text := strings.Join(words, " ")
	folded := "[" + logdb.QuoteAll(strings.Fields(strings.ToUpper(text))) + "]"
	if !isASCII(text) {
		// Only the server knows how it folds other scripts.
		folded = catalog.Tokens(logdb.Quote(text))
	}
	return function + "(" + index.SQL + ", " + folded + ")"
}

// contains looks for ASCII letters and digits, which mean nothing special to LIKE.
func contains(index catalog.WordIndex, text string) string {
	if text == "" {
		return always
	}
	return index.SQL + " LIKE " + logdb.Quote("%"+strings.ToUpper(text)+"%")
}

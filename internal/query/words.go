package query

import (
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"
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

// words is what any text that matches a term must contain, folded.
type words struct {
	whole []string
	// anyOne says that one of whole is enough.
	anyOne bool
	// fragment is ASCII letters from a word that a wildcard leaves open.
	fragment string
	// enough says that the term asks for nothing more, and that none of it has digits.
	enough bool
}

func wordsOf(t term) words {
	var w words
	if t.Op != syntax.Has && t.Op != syntax.Equals && t.Op != syntax.Regexp {
		return w
	}
	if len(t.anyWord) > 0 {
		for _, word := range t.anyWord {
			w.whole = append(w.whole, fold(word))
		}
		w.anyOne, w.enough = true, !hasDigit(w.whole[0])
		return w
	}
	parts := t.Value.Parts
	if t.Op == syntax.Regexp {
		parts = requiredParts(parts[0])
	}
	for i, part := range parts {
		for start, end := range syntax.Words(part) {
			first, _ := utf8.DecodeRuneInString(part[start:])
			if open := syntax.IsWordRune(first) && (start == 0 && i > 0 || end == len(part) && i < len(parts)-1); !open {
				w.whole = append(w.whole, fold(part[start:end]))
			} else if letters := longestRun(fold(part[start:end]), isUpper); len(letters) >= max(minFragment, len(w.fragment)+1) {
				w.fragment = letters
			}
		}
	}
	w.whole = w.whole[:min(len(w.whole), maxWords)]
	oneWord := len(parts) == 1 && len(w.whole) == 1 && w.whole[0] == fold(parts[0]) && !hasDigit(parts[0])
	oneFragment := w.fragment != "" && len(parts) == 3 && parts[0]+parts[2] == "" && w.fragment == fold(parts[1])
	w.enough = t.Op == syntax.Has && (oneWord || oneFragment)
	return w
}

// requiredParts are texts that every match of a regular expression holds, as if wildcards stood around each.
func requiredParts(pattern string) []string {
	parts := []string{""}
	var collect func(*regexpsyntax.Regexp)
	collect = func(node *regexpsyntax.Regexp) {
		switch node.Op {
		case regexpsyntax.OpLiteral:
			parts = append(parts, string(node.Rune))
		case regexpsyntax.OpConcat, regexpsyntax.OpCapture, regexpsyntax.OpPlus:
			for _, sub := range node.Sub {
				collect(sub)
			}
		default:
		}
	}
	if tree, err := regexpsyntax.Parse(pattern, regexpsyntax.Perl); err == nil {
		collect(tree)
	}
	return append(parts, "")
}

func fold(word string) string { return string(syntax.AppendFolded(nil, word)) }

func longestRun(text string, of func(rune) bool) (longest string) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !of(r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

// narrow is a condition that indexes can answer, and that holds wherever the words are.
func (c *filterCompiler) narrow(indexes []catalog.WordIndex, w words) string {
	var conditions []string
	for _, index := range indexes {
		switch index.Kind {
		case catalog.LetterPostings:
			// Not a hint: this index answers for single rows, so the exact test runs on those alone.
			conditions = append(conditions, w.without(hasDigit).in(index))
		case catalog.DigitBloom:
			conditions = append(conditions, c.hint(w.without(func(word string) bool { return !hasDigit(word) }).in(index)))
		default:
			conditions = append(conditions, c.hint(w.orNotASCII(index)))
		}
	}
	return and(conditions...)
}

// orNotASCII asks a column's index for the words, or for the values whose words it does not know.
func (w words) orNotASCII(index catalog.WordIndex) string {
	if index.Kind == catalog.ColumnBloom && (w.anyOne || len(w.whole) == 1) {
		// The index's expression is long, and planning it twice costs as much as the search.
		return words{whole: append(slices.Clip(w.whole), catalog.NotASCII), anyOne: true}.in(index)
	}
	return or(w.in(index), words{whole: []string{catalog.NotASCII}}.in(index))
}

// without leaves out the words that an index does not know. Those of anyOne all have digits, or none has.
func (w words) without(unknown func(string) bool) words {
	w.whole = slices.DeleteFunc(slices.Clone(w.whole), unknown)
	return w
}

// in asks an index for the words.
func (w words) in(index catalog.WordIndex) string {
	all, anyOne, join := "hasAll", "hasAny", and
	if index.Kind == catalog.LetterPostings || index.Kind == catalog.ColumnText {
		all, anyOne = "hasAllTokens", "hasAnyTokens"
	}
	if w.anyOne {
		all, join = anyOne, or
	}
	// Words hold nothing that is special to LIKE.
	like := func(text string) string { return index.SQL + " LIKE " + logdb.Quote("%"+text+"%") }
	var each []string
	for _, word := range w.whole {
		switch index.Kind {
		case catalog.ColumnNgramBF:
			each = append(each, like(word))
		case catalog.ColumnTokenBF:
			each = append(each, "hasToken("+index.SQL+", "+logdb.Quote(word)+")")
		}
	}
	condition := always
	if len(each) > 0 {
		condition = join(each...)
	} else if len(w.whole) > 0 {
		condition = all + "(" + index.SQL + ", [" + logdb.QuoteAll(w.whole) + "])"
	}
	if w.fragment != "" && (index.Kind == catalog.LetterPostings || index.Kind == catalog.ColumnNgramBF) {
		return and(condition, like(w.fragment))
	}
	return condition
}

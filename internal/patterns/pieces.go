package patterns

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/syntax"
)

// A pattern covers the start of a long line, which keeps its query short.
const (
	maxPieces    = 300
	maxWords     = 60
	maxWordBytes = 120
	maxTextBytes = 1500
)

// blanks are what \s matches in RE2.
const blanks = " \t\n\f\r"

type kind uint8

const (
	// word is taken for text that the program itself wrote. Words decide which lines go together.
	word kind = iota
	// loose is a word that may differ within a pattern, such as a unit or a user's name.
	loose
	// number is a value with a digit in it, and value is any other.
	number
	value
	mark
	blank
)

type piece struct {
	kind kind
	text string
}

func (p piece) isValue() bool { return p.kind == number || p.kind == value }

func (p piece) varies() bool { return p.isValue() || p.kind == loose }

// edges say what lies around the pieces of a message.
type edges uint8

const (
	indented  edges = 1 << iota // white space comes before them
	continued                   // white space or more lines come after them
	cut                         // their line goes on
)

// split appends the pieces of the first line of a message that is not blank.
func split(pieces []piece, message string) ([]piece, edges) {
	var around edges
	text := strings.TrimLeft(message, blanks)
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimRight(line, blanks)
	if len(text) < len(message) {
		around |= indented
	}
	if len(line) < len(text) {
		around |= continued
	}
	for words, size := 0, 0; line != ""; {
		if len(pieces) == maxPieces || words == maxWords || size > maxTextBytes {
			around |= cut
			break
		}
		next := firstPiece(line)
		if !next.isValue() {
			size += min(len(next.text), maxWordBytes)
		}
		if next.kind == word {
			words++
		}
		pieces, line = append(pieces, next), line[len(next.text):]
	}
	markDatesAndUnits(pieces)
	return pieces, around
}

func firstPiece(line string) piece {
	first, size := utf8.DecodeRuneInString(line)
	switch {
	case isBlank(first):
		return piece{blank, line[:len(line)-len(strings.TrimLeft(line, blanks))]}
	case isSpaceless(first):
		return classify(leading(line, isSpaceless))
	case separates(first):
		return piece{mark, line[:size]}
	}
	text := leading(line, func(r rune) bool { return !separates(r) && !isSpaceless(r) })
	if isPath(text) { // with the query of a URL
		text = leading(line, func(r rune) bool { return !separates(r) || r == '=' || r == ':' })
	}
	if trimmed := strings.TrimRight(text, ".:!?"); trimmed != "" {
		text = trimmed
	}
	found := classify(text)
	if found.kind == number || found.kind == word && isHostName(text) {
		if tail := numbersAfter(line[len(text):]); tail > 0 {
			return piece{number, line[:len(text)+tail]}
		}
	}
	return found
}

// numbersAfter is the length of the port, or of the rest of a time or an address, that starts text.
func numbersAfter(text string) (length int) {
	for strings.HasPrefix(text[length:], ":") {
		part := leading(text[length+1:], func(r rune) bool { return r == '.' || isHex(r) })
		part = strings.TrimRight(part, ".")
		next, size := utf8.DecodeRuneInString(text[length+1+len(part):])
		if part == "" || size > 0 && next != '.' && !separates(next) {
			break
		}
		length += 1 + len(part)
	}
	return length
}

func leading(text string, of func(rune) bool) string {
	for i, r := range text {
		if !of(r) {
			return text[:i]
		}
	}
	return text
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\f' || r == '\r' }

func isSpaceless(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsLetter(r) && !syntax.IsWordRune(r)
}

// separates leaves out the punctuation that is common inside names and numbers.
func separates(r rune) bool {
	switch r {
	case '=', ':', ',', ';', '(', ')', '[', ']', '{', '}', '<', '>', '"', '\'', '`', '|':
		return true
	}
	return r <= ' ' || r >= 0x7F && !unicode.In(r, unicode.L, unicode.M, unicode.N)
}

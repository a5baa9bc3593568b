package decode

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The short escapes of JSON, and what each stands for.
const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

// quoted reads a string. One of plain ASCII is a view of the source.
func (f *flattener) quoted() (string, bool) {
	start := f.at + 1
	if end := plainEnd(f.source, start); end < len(f.source) && f.source[end] == '"' {
		f.at = end + 1
		return f.source[start:end], true
	}
	start = len(f.arena)
	ok := f.copyString(false)
	return f.arena.since(start), ok
}

func (f *flattener) compactString() bool {
	f.arena.add(`"`)
	ok := f.copyString(true)
	f.arena.add(`"`)
	return ok
}

// copyString appends a string's content to the arena as valid UTF-8. As JSON, it keeps the
// escapes that JSON needs and no others, so that a search for é finds \u00e9.
func (f *flattener) copyString(asJSON bool) bool {
	for f.at++; ; {
		end := plainEnd(f.source, f.at)
		f.arena.add(f.source[f.at:end])
		if f.at = end; end == len(f.source) {
			return false
		}
		switch c := f.source[end]; {
		case c == '"':
			f.at++
			return true
		case c < ' ':
			return false
		case c == '\\' && !asJSON && end+1 < len(f.source) && f.source[end+1] == '"': // JSON in a string is full of these
			f.arena, f.at = append(f.arena, '"'), end+2
		case c == '\\':
			char, ok := f.escape()
			if !ok {
				return false
			}
			f.arena.addRune(char, asJSON)
		default:
			for f.at < len(f.source) && f.source[f.at] >= utf8.RuneSelf {
				f.at++
			}
			f.arena.add(validText(f.source[end:f.at]))
		}
	}
}

func (a *arena) addRune(char rune, asJSON bool) {
	if !asJSON || char >= ' ' && char != '"' && char != '\\' {
		*a = utf8.AppendRune(*a, char)
	} else if i := strings.IndexRune(escapedBytes, char); i >= 0 {
		*a = append(*a, '\\', escapeLetters[i])
	} else {
		const hex = "0123456789abcdef"
		*a = append(*a, '\\', 'u', '0', '0', hex[char>>4], hex[char&15])
	}
}

// escape reads what follows a backslash. Half a surrogate pair is later written as U+FFFD.
func (f *flattener) escape() (rune, bool) {
	rest := f.source[f.at:]
	if len(rest) >= 2 {
		if i := strings.IndexByte(escapeLetters, rest[1]); i >= 0 {
			f.at += 2
			return rune(escapedBytes[i]), true
		}
	}
	char, ok := hexEscape(rest)
	if !ok {
		if len(rest) < hexEscapeBytes && (rest == `\` || rest[1] == 'u') {
			f.at = len(f.source)
		}
		return 0, false
	}
	f.at += hexEscapeBytes
	if low, ok := hexEscape(rest[hexEscapeBytes:]); ok {
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			f.at += hexEscapeBytes
			return pair, true
		}
	}
	return char, true
}

const hexEscapeBytes = len(`\u0000`)

func hexEscape(text string) (rune, bool) {
	if len(text) < hexEscapeBytes || text[:2] != `\u` {
		return 0, false
	}
	code, err := strconv.ParseUint(text[2:hexEscapeBytes], 16, 16)
	return rune(code), err == nil
}

// plainEnd returns the index, from i on, of the first quote, backslash, control character or
// byte beyond ASCII. Most of a log is such text, so it looks at eight bytes at a time.
func plainEnd(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Each subtraction sets the high bit of the first byte that it looks for.
		if found := (word | (word - ones*' ') | ((word ^ (ones * '"')) - ones) | ((word ^ (ones * '\\')) - ones)) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] < utf8.RuneSelf && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

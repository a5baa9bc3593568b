package usersql

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/fault"
)

// source is a user's text, and the same respelt for the parser, which lacks some common forms and misreads quotes inside names.
type source struct {
	text, respelt string
	tokens        tokens
	// starts has each token's offset in respelt.
	starts []int
}

func newSource(text string) source {
	s := source{text: text, tokens: scan(text)}
	var respelt strings.Builder
	for i, token := range s.tokens {
		if token.start > s.tokens.at(i-1).end() {
			respelt.WriteByte(' ')
		}
		s.starts = append(s.starts, respelt.Len())
		respelt.WriteString(s.tokens.respell(i))
	}
	s.respelt = respelt.String()
	return s
}

func (all tokens) respell(i int) string {
	before, this, after := all.at(i-1), all[i], all.at(i+1)
	switch {
	case this.isQuotedName():
		if _, closed := quotedLength(this.text); closed {
			return "`" + escapeName(unescape(this.text[1:len(this.text)-1], this.text[0])) + "`"
		}
	case this.is("DATE") && after.isString():
		return "toDate("
	case this.is("TIMESTAMP") && after.isString():
		return "toDateTime("
	case this.isString() && (before.is("DATE") || before.is("TIMESTAMP")):
		return this.text + ")"
	case this.isString() && before.is("INTERVAL"):
		if words := scan(strings.Trim(this.text, "'")); len(words) == 1 && words[0].isNumber() {
			return " " + words[0].text + " "
		} else if len(words) == 2 && words[0].isNumber() && unitOf(words[1].text) != "" {
			return " " + words[0].text + " " + unitOf(words[1].text) + " "
		}
	case all.at(i-2).is("INTERVAL") && unitOf(this.text) != "":
		return unitOf(this.text)
	case this.is("NULLS") && after.is("LAST"), before.is("NULLS") && this.is("LAST"): // as they are anyway
		return ""
	}
	return this.text
}

// unitOf is the keyword for a unit of time, given in the singular or the plural. It is empty for any other word.
func unitOf(word string) string {
	switch unit := strings.TrimSuffix(strings.ToUpper(word), "S"); unit {
	case "MILLISECOND", "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR":
		return unit
	}
	return ""
}

// tokenAt is the number of the token at an offset in respelt. Past the end, it is the number of tokens.
func (s source) tokenAt(offset int) int {
	if offset >= len(s.respelt) {
		return len(s.tokens)
	}
	return max(0, sort.SearchInts(s.starts, offset+1)-1)
}

// mistake is an error at an offset in respelt.
func (s source) mistake(offset int, format string, args ...any) *fault.Error {
	err := fault.InField("sql", "%s", fmt.Sprintf(format, args...))
	err.Position = s.position(offset)
	return err
}

func (s source) position(offset int) int {
	start := s.tokens.at(len(s.tokens) - 1).end()
	if i := s.tokenAt(offset); i < len(s.tokens) {
		start = s.tokens[i].start
	}
	return utf8.RuneCountInString(s.text[:start]) + 1
}

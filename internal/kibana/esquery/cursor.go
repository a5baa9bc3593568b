package esquery

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/syntax"
)

// cursor is the part of a query's text that a parser has not read yet.
type cursor struct{ rest string }

// parseWhole runs a parser that must use up its text.
func (c *cursor) parseWhole(language, text string, parse func() (syntax.Node, error)) (syntax.Node, error) {
	if len(text) > maxQueryBytes {
		return nil, fmt.Errorf("its query is over %d KiB", maxQueryBytes>>10)
	}
	if c.rest = strings.ToValidUTF8(text, "\uFFFD"); c.done() {
		return syntax.All{}, nil
	}
	node, err := parse()
	if err == nil && !c.done() {
		err = c.unexpected()
	}
	if err != nil {
		return nil, fmt.Errorf("the %s query %.120q cannot be translated: %w", language, text, err)
	}
	return node, nil
}

// done skips white space, and reports whether that was all.
func (c *cursor) done() bool {
	c.rest = strings.TrimLeftFunc(c.rest, unicode.IsSpace)
	return c.rest == ""
}

func (c *cursor) sees(text string) bool { return !c.done() && strings.HasPrefix(c.rest, text) }

// take reads the first of some texts that comes next, and returns it.
func (c *cursor) take(texts ...string) string {
	for _, text := range texts {
		if c.sees(text) {
			c.rest = c.rest[len(text):]
			return text
		}
	}
	return ""
}

func (c *cursor) expect(text string) error {
	if c.take(text) == "" {
		return c.unexpected()
	}
	return nil
}

func (c *cursor) unexpected() error {
	if c.done() {
		return errors.New("it ends too early")
	}
	return fmt.Errorf("%.20q is out of place", c.rest)
}

func (c *cursor) next() rune {
	r, size := utf8.DecodeRuneInString(c.rest)
	c.rest = c.rest[size:]
	return r
}

// until reads up to and past a closing mark. escape reads what follows a backslash.
func (c *cursor) until(closing rune, escape func() string) (string, error) {
	var text strings.Builder
	for c.rest != "" {
		switch r := c.next(); {
		case r == closing:
			return text.String(), nil
		case r == '\\' && c.rest != "":
			text.WriteString(escape())
		default:
			text.WriteRune(r)
		}
	}
	return "", fmt.Errorf("a %c is not closed", closing)
}

// startsWithWord reports whether text starts with a word that white space, a bracket, a quote or the end follows.
func startsWithWord(text, word string, anyCase bool) bool {
	if len(text) < len(word) || text[:len(word)] != word && (!anyCase || !strings.EqualFold(text[:len(word)], word)) {
		return false
	}
	after, size := utf8.DecodeRuneInString(text[len(word):])
	return size == 0 || unicode.IsSpace(after) || after == '(' || after == '"'
}

func (c *cursor) takeWord(word string, anyCase bool) bool {
	if c.done() || !startsWithWord(c.rest, word, anyCase) {
		return false
	}
	c.rest = c.rest[len(word):]
	return true
}

package search_test

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// The oracle is the search language read straight from its description, one line at a time,
// with no SQL, no index and none of the product's patterns.

func oracle(node syntax.Node, line map[string]any) bool {
	switch node := node.(type) {
	case syntax.And:
		return !slices.ContainsFunc(node, func(part syntax.Node) bool { return !oracle(part, line) })
	case syntax.Or:
		return slices.ContainsFunc(node, func(part syntax.Node) bool { return oracle(part, line) })
	case syntax.Not:
		return !oracle(node.Node, line)
	case syntax.Term:
		for name, value := range line {
			if looksIn(node.Field, name, value) && valueMatches(node, name, value) {
				return true
			}
		}
		return false
	}
	return true
}

func looksIn(field syntax.Field, name string, value any) bool {
	if name == record.Timestamp || value == "" && slices.Contains([]string{"message", "domain", "level", "host"}, name) {
		return false
	}
	switch field.Scope {
	case syntax.Named:
		return name == field.Name
	case syntax.Default:
		_, text := value.(string)
		_, array := value.([]any)
		return (text || array) && syntax.IsDefaultSearchField(name)
	}
	return true
}

func valueMatches(term syntax.Term, name string, value any) bool {
	var text string
	var is syntax.Type
	switch value := value.(type) {
	case []any:
		return term.Op == syntax.Exists && term.Field.Type == syntax.AnyType ||
			slices.ContainsFunc(value, func(element any) bool { return valueMatches(term, name, element) })
	case string:
		text, is = value, syntax.Str
	case json.Number:
		text, is = value.String(), syntax.Num
	case bool:
		text, is = strconv.FormatBool(value), syntax.Bool
	}
	if term.Field.Type != syntax.AnyType && term.Field.Type != is {
		return false
	}
	isLevel := name == record.Level && term.Field.Scope == syntax.Named
	parts := term.Value.Parts
	if isLevel && len(parts) == 1 && term.Op != syntax.Regexp {
		parts = []string{record.NormalLevel(parts[0])}
	}
	switch {
	case term.Op == syntax.Exists:
		return true
	case term.Op == syntax.Regexp:
		return regexp.MustCompile(parts[0]).MatchString(text)
	case term.Op == syntax.Range:
		return inRange(term, text, is, isLevel)
	case is == syntax.Num && len(parts) == 1:
		return exactly(parts[0]) != nil && exactly(parts[0]).Cmp(exactly(text)) == 0
	case is == syntax.Bool && len(parts) == 1:
		return text == parts[0] || term.Op == syntax.Has && text == strings.ToLower(parts[0])
	case term.Op == syntax.Equals:
		return wholeValue(parts, text)
	}
	return hasTerm(parts, term.Value.Quoted, []rune(text))
}

func exactly(text string) *big.Rat {
	if !regexp.MustCompile(`^[-+]?\d+(\.\d+)?([eE][-+]?\d+)?$`).MatchString(text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(text)
	return number
}

func inRange(term syntax.Term, text string, is syntax.Type, isLevel bool) bool {
	severity := func(level string) int { return slices.Index(record.Levels(), record.NormalLevel(level)) }
	bounds := map[int]*syntax.Bound{1: term.Low, -1: term.High}
	for _, bound := range bounds {
		isLevel = isLevel && (bound == nil || severity(bound.Text) >= 0)
	}
	for side, bound := range bounds {
		if bound == nil {
			continue
		}
		order := cmp.Compare(text, bound.Text)
		if isLevel {
			if severity(text) < 0 {
				return false
			}
			order = cmp.Compare(severity(text), severity(bound.Text))
		} else if number := exactly(bound.Text); number != nil && !bound.Quoted {
			if is == syntax.Bool || exactly(text) == nil {
				return false
			}
			order = exactly(text).Cmp(number)
		}
		if order != side && (order != 0 || !bound.Inclusive) {
			return false
		}
	}
	return true
}

func wholeValue(parts []string, text string) bool {
	rest, starts := strings.CutPrefix(text, parts[0])
	if !starts || len(parts) == 1 {
		return starts && rest == ""
	}
	for skip := range len(rest) + 1 {
		if wholeValue(parts[1:], rest[skip:]) {
			return true
		}
	}
	return false
}

func hasTerm(parts []string, phrase bool, text []rune) bool {
	const wildcard = -1
	var term []rune
	for i, part := range parts {
		if i > 0 {
			term = append(term, wildcard)
		}
		term = append(term, []rune(part)...)
	}
	word := func(runes []rune, at int) bool {
		return at >= 0 && at < len(runes) && runes[at] != wildcard && syntax.IsWordRune(runes[at])
	}
	var from func(t, at int) bool
	from = func(t, at int) bool {
		switch {
		case t == len(term):
			return !word(term, t-1) || !word(text, at)
		case term[t] == wildcard:
			return from(t+1, at) || at < len(text) && !unicode.IsSpace(text[at]) && from(t, at+1)
		case at == len(text):
			return false
		case phrase && unicode.IsSpace(term[t]):
			next := t
			for next < len(term) && unicode.IsSpace(term[next]) {
				next++
			}
			return unicode.IsSpace(text[at]) && (from(next, at+1) || from(t, at+1))
		}
		return strings.EqualFold(string(term[t]), string(text[at])) && from(t+1, at+1)
	}
	for at := range len(text) + 1 {
		if (!word(term, 0) || !word(text, at-1)) && from(0, at) {
			return true
		}
	}
	return false
}

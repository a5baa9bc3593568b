package syntax

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/record"
)

// A filter travels in a URL, so it tests only the start of a long text or array.
const (
	MaxFilterBytes    = 1024
	maxFilterElements = 8
)

// Filter is the query for a click on a value: it keeps the lines that have the value, or else all others.
// For an array it asks for the elements. The value of timestamp is RFC 3339 text.
func Filter(field string, value record.Value, keep bool) string {
	node := Having(field, value)
	if !keep {
		node = negate(node)
	}
	return Print(node)
}

// Having is the test that a click on a value makes.
func Having(field string, value record.Value) Node {
	return having(Field{Scope: Named, Name: field}, value)
}

// HavingText finds the lines in which a field reads as that text, whatever its type. Empty text also stands for no value.
func HavingText(field Field, text string) Node {
	_, notNumber := strconv.ParseFloat(text, 64)
	if number, _ := record.ParseNumber(text); field.Type == AnyType && notNumber == nil && number.String() != text {
		field.Type = Str // or 007 would find the number 7
	}
	test := havingText(field, text)
	if _, missing := test.(Not); text == "" && !missing {
		return AnyOf(Not{present(field)}, test)
	}
	return test
}

func having(field Field, value record.Value) Node {
	switch value.Kind {
	case record.String:
		return havingText(field, value.Text)
	case record.Array:
		return havingElements(field, value.Text)
	default:
		return equalTo(field, value.String(), false)
	}
}

func equalTo(field Field, text string, quoted bool) Term {
	return Term{Field: field, Op: Equals, Value: Value{Parts: []string{text}, Quoted: quoted}}
}

func havingText(field Field, text string) Node {
	var expression string
	switch {
	case text == "" && slices.Contains([]string{record.Message, record.Domain, record.Level, record.Host}, field.Name):
		return Not{present(field)}
	case len(text) > MaxFilterBytes:
		expression = "^" + literalPattern(strings.ToValidUTF8(text[:MaxFilterBytes], ""))
	case strings.ContainsFunc(text, unicode.IsControl): // a search box would lose the line breaks
		expression = Value{Parts: []string{text}}.WholePattern()
	default:
		_, notBool := strconv.ParseBool(text)
		_, notNumber := strconv.ParseFloat(text, 64)
		isPlainWord := text != "" && nameLength(text) == len(text) && notBool != nil && notNumber != nil
		return equalTo(field, text, !isPlainWord)
	}
	return Term{Field: field, Op: Regexp, Value: Value{Parts: []string{expression}, Quoted: true}}
}

// havingElements asks for the elements of an array, or for the field if it has none that a term can name.
func havingElements(field Field, array string) Node {
	elements, _ := Elements(array, maxFilterElements)
	if elements == nil {
		return present(field)
	}
	tests := make([]Node, len(elements))
	for i, element := range elements {
		tests[i] = having(field, element)
	}
	return join[And](tests)
}

// Elements returns the first strings, numbers and booleans of an Array value's text: those that a term can name.
// complete reports that the array holds nothing else.
func Elements(array string, limit int) (elements []record.Value, complete bool) {
	decoder := json.NewDecoder(strings.NewReader(array))
	decoder.UseNumber()
	if open, _ := decoder.Token(); open != json.Delim('[') { // an empty object
		return nil, false
	}
	count := 0
	for ; count < limit && decoder.More(); count++ {
		var element any
		if decoder.Decode(&element) != nil {
			return elements, false
		}
		switch element := element.(type) {
		case string:
			elements = append(elements, record.Text(element))
		case bool:
			elements = append(elements, record.Value{Kind: record.Bool, Bool: element})
		case json.Number:
			if number, ok := record.ParseNumber(element.String()); ok {
				elements = append(elements, number)
			}
		}
	}
	return elements, count == len(elements) && !decoder.More()
}

// Refine narrows a query by a filter. It does not repeat a filter, and takes out its opposite.
// Otherwise the query stays as it was typed.
func Refine(query, filter string) string {
	tree, queryErr := Parse(query)
	addition, filterErr := Parse(filter)
	query = strings.TrimLeftFunc(query, unicode.IsSpace)
	if queryErr != nil || filterErr != nil {
		return query + " " + filter // running it reports the mistake
	}
	parts := conjuncts(tree)
	if len(without(conjuncts(addition), parts)) == 0 {
		return query
	}
	if opposite := conjuncts(negate(addition)); len(without(opposite, parts)) == 0 {
		parts = without(parts, opposite)
		return Print(join[And](append(parts, addition)))
	}
	if len(parts) == 0 {
		return filter
	}
	want := Print(join[And](append(parts, addition)))
	for _, joined := range []string{strings.TrimSpace(query) + " " + filter, "(" + query + ") " + filter} {
		if got, err := Parse(joined); err == nil && Print(got) == want {
			return joined
		}
	}
	return want
}

// conjuncts are the tests that a line must all pass.
func conjuncts(node Node) []Node {
	switch node := node.(type) {
	case All:
		return nil
	case And:
		return node
	}
	return []Node{node}
}

func without(nodes, unwanted []Node) []Node {
	texts := make(map[string]bool, len(unwanted))
	for _, node := range unwanted {
		texts[Print(node)] = true
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(node Node) bool { return texts[Print(node)] })
}

package esquery

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// anyField is where a term without a field looks.
const anyField = "*"

func fieldOf(name string) (syntax.Field, error) {
	switch {
	case name == anyField:
		return syntax.Field{Scope: syntax.Anywhere}, nil
	case name == "" || strings.Contains(name, "*"):
		return syntax.Field{}, fmt.Errorf("%.80q is not the name of one field", name)
	}
	return syntax.Field{Scope: syntax.Named, Name: FieldName(name)}, nil
}

func (t *Translator) isText(name string) bool {
	return name == anyField || strings.HasSuffix(name, ".text") || !strings.HasSuffix(name, ".keyword") && t.IsText(name)
}

// Exists tests that a line has the field.
func Exists(name string) (syntax.Node, error) {
	if name == anyField {
		return syntax.All{}, nil
	}
	field, err := fieldOf(name)
	return syntax.Term{Field: field, Op: syntax.Exists}, err
}

// Equal tests the whole value. Parts is its text, split at the wildcards.
func Equal(name string, parts ...string) (syntax.Node, error) {
	parts = oneWildcardEach(parts)
	if slices.Equal(parts, []string{"", ""}) {
		return Exists(name)
	}
	field, err := fieldOf(name)
	if len(parts) > 1 {
		return syntax.Term{Field: field, Op: syntax.Equals, Value: syntax.Value{Parts: parts}}, err
	}
	if network, notNetwork := netip.ParsePrefix(parts[0]); notNetwork == nil && err == nil {
		return InNetwork(name, network)
	}
	plain := parts[0] != "" && strings.TrimFunc(parts[0], syntax.IsWordRune) == ""
	return syntax.Term{Field: field, Op: syntax.Equals, Value: syntax.Value{Parts: parts, Quoted: !plain}}, err
}

func oneWildcardEach(parts []string) (kept []string) {
	for i, part := range parts {
		if part != "" || i == 0 || i == len(parts)-1 {
			kept = append(kept, part)
		}
	}
	return kept
}

// InNetwork tests an address by its text, as a search has no test of networks. A keyword may hold the network itself.
func InNetwork(name string, network netip.Prefix) (syntax.Node, error) {
	if !network.Addr().Is4() {
		return nil, fmt.Errorf("a search cannot test for the IPv6 network %s", network)
	}
	var octets []string
	for i, first := range network.Masked().Addr().As4() {
		free := min(8, max(0, 8*(i+1)-network.Bits()))
		var values []string
		for value := range 1 << free {
			values = append(values, strconv.Itoa(int(first)+value))
		}
		switch free {
		case 0:
			octets = append(octets, values[0])
		case 8:
			octets = append(octets, `\d+`)
		default:
			octets = append(octets, "("+strings.Join(values, "|")+")")
		}
	}
	return Matching(name, "^"+strings.Join(octets, `\.`)+fmt.Sprintf("(/%d)?$", network.Bits()))
}

// Matching tests a field with an RE2 expression.
func Matching(name, expression string) (syntax.Node, error) {
	if _, err := regexp.Compile(expression); err != nil {
		return nil, fmt.Errorf("the regular expression %.80q has no equal in RE2", expression)
	}
	field, err := fieldOf(name)
	return syntax.Term{Field: field, Op: syntax.Regexp, Value: syntax.Value{Parts: []string{expression}, Quoted: true}}, err
}

// match is Elasticsearch's test of that name: the whole of a keyword, and any word of a text or, as a phrase, all in order.
func (t *Translator) match(name string, parts []string, phrase bool) (syntax.Node, error) {
	parts = oneWildcardEach(parts)
	if !t.isText(name) || strings.TrimSpace(strings.Join(parts, "")) == "" {
		return Equal(name, parts...)
	}
	field, err := fieldOf(name)
	t.noteWords(name)
	if phrase {
		return syntax.Term{Field: field, Value: syntax.Value{Parts: parts, Quoted: len(parts) == 1}}, err
	}
	var words []syntax.Node
	for _, word := range splitWords(parts) {
		if slices.Equal(word, []string{"", ""}) {
			return Exists(name)
		}
		words = append(words, syntax.Term{Field: field, Value: syntax.Value{Parts: word}})
	}
	return AnyOf(words...), err
}

func splitWords(parts []string) (words [][]string) {
	const wildcard = "\xff" // which no valid text holds
	valid := make([]string, len(parts))
	for i, part := range parts {
		valid[i] = strings.ToValidUTF8(part, "\uFFFD")
	}
	for word := range strings.FieldsSeq(strings.Join(valid, wildcard)) {
		words = append(words, strings.Split(word, wildcard))
	}
	return words
}

func (t *Translator) noteWords(name string) {
	if name == anyField {
		t.Note("Text without a field is found as a word in any field. Elasticsearch needs the whole value of a keyword field, so it may find fewer lines.")
	} else {
		t.Note("Words in %s are found by Logbay's rule, in which _ and . end a word and other punctuation must match, so counts may differ a little.", FieldName(name))
	}
}

// Pattern tests a field with a regular expression of Lucene's, which must match a whole term.
func (t *Translator) Pattern(name, expression string, anyCase bool) (syntax.Node, error) {
	if regexp.MustCompile(`(^|[^\\])(["&@#]|<\d+-\d+>)`).MatchString(regexp.MustCompile(`\[[^]]*]`).ReplaceAllString(expression, "x")) {
		return nil, fmt.Errorf("the regular expression %.80q uses an operator that only Lucene has", expression)
	}
	switch {
	case t.isText(name):
		t.Note("A pattern for single words of %s may now match across several.", FieldName(name))
		return Matching(name, `(?i)\b(?:`+expression+`)\b`)
	case anyCase:
		return Matching(name, "(?is)^(?:"+expression+")$")
	}
	return Matching(name, "(?s)^(?:"+expression+")$")
}

// Wildcard tests a field with a pattern in which * is any text, ? any character, and a backslash makes the next one literal.
func (t *Translator) Wildcard(name, pattern string, anyCase bool) (syntax.Node, error) {
	parts, expression := []string{""}, ""
	needsExpression, escaped := anyCase, false
	for _, r := range pattern {
		switch {
		case escaped || !strings.ContainsRune(`\*?`, r):
			parts[len(parts)-1] += string(r)
			expression += fmt.Sprintf("[%s]", strings.ReplaceAll(regexp.QuoteMeta(string(r)), "-", `\-`))
		case r == '*':
			parts, expression = append(parts, ""), expression+".*"
		case r == '?':
			needsExpression, expression = true, expression+"."
		}
		escaped = !escaped && r == '\\'
	}
	if needsExpression {
		return t.Pattern(name, regexp.MustCompile(`\[(\w)]`).ReplaceAllString(expression, "$1"), anyCase)
	}
	return t.match(name, parts, true)
}

// Compare tests a field against one bound. The operator is one of < <= > >=.
func (t *Translator) Compare(name, operator, text string) (syntax.Node, error) {
	field, err := fieldOf(name)
	if field.Scope != syntax.Named || text == "" {
		return nil, fmt.Errorf("the comparison %.80q needs a field and a value", name+operator+text)
	}
	_, isNumber := record.ParseNumber(text)
	if _, notAddress := netip.ParseAddr(text); notAddress == nil {
		return nil, fmt.Errorf("a search cannot compare %s with the address %s by order", field.Name, text)
	}
	if strings.HasPrefix(text, "now") {
		if exact, _, rounded := strings.Cut(text, "/"); rounded {
			t.Note("The time %s is %s, without rounding.", text, exact)
			text = exact
		}
		if !regexp.MustCompile(`^now([-+]\d+[smhdwy])?$`).MatchString(text) {
			return nil, fmt.Errorf("a search cannot compare with the time %.40s", text)
		}
		if field.Name != record.Timestamp {
			t.Note("%s is compared with %s, which is right only if the table declares it as a column of type time.", field.Name, text)
		}
	}
	term := syntax.Term{Field: field, Op: syntax.Range}
	bound := &syntax.Bound{Text: text, Quoted: !isNumber, Inclusive: strings.HasSuffix(operator, "=")}
	if operator[0] == '>' {
		term.Low = bound
	} else {
		term.High = bound
	}
	return term, err
}

// between joins two comparisons of one field, so that one element of an array must pass both.
func between(tests []syntax.Node) syntax.Node {
	if len(tests) == 2 {
		low, high := tests[0].(syntax.Term), tests[1].(syntax.Term)
		if low.Low != nil && high.High != nil {
			low.High = high.High
			return low
		}
	}
	return syntax.AllOf(tests...)
}

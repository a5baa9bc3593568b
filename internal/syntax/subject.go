package syntax

import (
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/record"
)

// existsName is Lucene's pseudo-field, whose values are names of fields.
const existsName = "_exists_"

// subject is a field and its operator: what the values after them are tested against.
// The zero subject is that of a term with no field.
type subject struct {
	field   Field
	op      Op
	negated bool
	// comparison is one of >, >=, < and <= when op is Range.
	comparison string
}

// subject reads a field and its operator. If the text does not start with both, it reads nothing and returns nil.
func (s *scanner) subject() *subject {
	ahead := *s
	var about subject
	var exact, found bool
	if ahead.take("*") {
		about.field.Scope = Anywhere
	} else if about.field, exact, found = ahead.field(); !found {
		return nil
	}
	asksExistence := s.text[s.at:ahead.at] == existsName
	if !ahead.operator(&about) {
		return nil
	}
	switch {
	case asksExistence && (about.op == Has || about.op == Equals):
		about.op = Exists
	case exact && about.op == Has:
		about.op = Equals
	}
	*s = ahead
	return &about
}

// field reads a name. One in quotes is taken as it is, so that every field can be named.
// exact says that it ended in .keyword.
func (s *scanner) field() (field Field, exact, found bool) {
	name := s.rest()[:nameLength(s.rest())]
	s.at += len(name)
	field.Scope = Named
	if s.sees(`"`) {
		var leftOver string
		var err error
		field.Type, leftOver = cutType(name)
		field.Name, err = s.quoted()
		return field, false, err == nil && leftOver == ""
	}
	name, exact = strings.CutSuffix(name, ".keyword")
	field.Name = resolveAlias(name)
	if kind, rest := cutType(name); kind != AnyType && rest != "" {
		field.Type, field.Name = kind, rest
	}
	return field, exact, name != ""
}

// nameLength is the number of bytes at the start of text that can be an unquoted field name.
func nameLength(text string) int {
	for at, r := range text {
		starts := unicode.IsLetter(r) || r == '_' || r == '@'
		continues := unicode.IsDigit(r) || unicode.IsMark(r) || r == '.' || r == '-'
		if !starts && (at == 0 || !continues) {
			return at
		}
	}
	return len(text)
}

func resolveAlias(name string) string {
	switch name {
	case "msg":
		return record.Message
	case "@timestamp":
		return record.Timestamp
	}
	return name
}

func (t Type) prefix() string {
	return [...]string{AnyType: "", Str: "str.", Num: "num.", Bool: "bool."}[t]
}

func cutType(name string) (Type, string) {
	for kind := Str; kind <= Bool; kind++ {
		if rest, found := strings.CutPrefix(name, kind.prefix()); found {
			return kind, rest
		}
	}
	return AnyType, name
}

// operator reads what follows a field's name into about, and reports whether it was an operator.
func (s *scanner) operator(about *subject) bool {
	// https://a.example and std::vector are text, but ip:::1 is a field and an address.
	if s.sees("://") || s.sees("::") && !s.sees(":::") {
		return false
	}
	spaced := s.skipSpace()
	switch {
	case s.take("!="):
		about.op, about.negated = Equals, true
	case s.take("!~"):
		about.op, about.negated = Regexp, true
	case s.take("=="), s.take(":="), s.take("="):
		about.op = Equals
	case s.take(":"):
		about.op = Has
	case s.take("~"):
		about.op = Regexp
		// In `timeout ~"retry \d+"` the ~ starts a term of its own.
		return !spaced || s.skipSpace()
	default:
		about.op, about.comparison = Range, s.takeComparison()
		return about.comparison != ""
	}
	return true
}

func (s *scanner) takeComparison() string {
	for _, comparison := range []string{">=", "<=", ">", "<"} {
		if s.take(comparison) {
			return comparison
		}
	}
	return ""
}

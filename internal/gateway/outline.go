package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// Subject is what a query is about.
type Subject struct {
	Ask
	computed *query.Aggregation
}

// Outline is a query without its values and its time range.
type Outline struct {
	// Shape has a ? for each value, as in status>=? host=?.
	Shape string
	// Fingerprint is the same for the queries of one Kind and Shape, on the same tables.
	Fingerprint string
	Uses        []Use
}

// Use is one way in which a query uses a field.
type Use struct {
	Field string `json:"field"`
	How   How    `json:"how"`
}

// How says what a layout could do for a Use.
type How string

// The first three are tests that every line of the answer passes.
const (
	// Equal compares with one value, or a few.
	Equal How = "equal"
	// Word looks for whole words.
	Word How = "word"
	// Errors asks for the levels error and fatal.
	Errors How = "errors"
	// Read is any other test, or a part in a metric or a grouping.
	Read How = "read"
)

// Tables names those that the query reads, in order.
func (s Subject) Tables() []string {
	names := make([]string, len(s.Targets))
	for i, target := range s.Targets {
		names[i] = target.Grant.TableName()
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Outline is worked out anew by each call.
func (s Subject) Outline() (o Outline) {
	if s.Kind == SQL {
		o.Shape, o.Uses = outlineSQL(s.Text)
	} else {
		o.Shape, o.Uses = s.outlineSearch()
	}
	slices.SortFunc(o.Uses, func(a, b Use) int { return strings.Compare(a.Field+" "+string(a.How), b.Field+" "+string(b.How)) })
	o.Uses = slices.Compact(o.Uses)
	o.Fingerprint = fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprintf("%s %q %s", s.Kind, s.Tables(), o.Shape)))
	return o
}

func (s Subject) outlineSearch() (shape string, uses []Use) {
	filter := s.Filter
	if filter == nil {
		filter = syntax.All{}
	}
	if len(s.Domains) > 0 {
		filter = syntax.AllOf(filter, syntax.Term{Field: syntax.Field{Scope: syntax.Named, Name: record.Domain}, Op: syntax.Equals, Value: syntax.Value{Parts: []string{"?"}}})
	}
	shape, uses = syntax.Print(blank(filter)), usesOf(filter)
	if s.computed == nil {
		return shape, uses
	}
	var metrics, by []string
	for _, metric := range s.computed.Metrics {
		if metrics = append(metrics, metric.Outline()); metric.Field.Name != "" {
			uses = append(uses, Use{metric.Field.Name, Read})
		}
	}
	for _, field := range s.computed.By {
		by, uses = append(by, field.Name), append(uses, Use{field.Name, Read})
	}
	if shape += " | " + strings.Join(metrics, ", "); len(by) > 0 {
		shape += " by " + strings.Join(by, ", ")
	}
	return shape, uses
}

// blank takes the values out, and with them the order of the tests and the length of a list. Wildcards stay, as they set the cost.
func blank(node syntax.Node) syntax.Node {
	each := func(parts []syntax.Node) (blanked []syntax.Node) {
		byText := map[string]syntax.Node{}
		for _, part := range parts {
			part = blank(part)
			byText[syntax.Print(part)] = part
		}
		for _, text := range slices.Sorted(maps.Keys(byText)) {
			blanked = append(blanked, byText[text])
		}
		return blanked
	}
	switch node := node.(type) {
	case syntax.And:
		return syntax.AllOf(each(node)...)
	case syntax.Or:
		return syntax.AnyOf(each(node)...)
	case syntax.Not:
		return syntax.Not{Node: blank(node.Node)}
	case syntax.Term:
		return blankTerm(node)
	}
	return node
}

func blankTerm(term syntax.Term) syntax.Term {
	term.Value = syntax.Value{Parts: slices.Clone(term.Value.Parts)}
	for i, part := range term.Value.Parts {
		if part != "" || len(term.Value.Parts) == 1 {
			term.Value.Parts[i] = "?"
		}
	}
	for _, end := range []**syntax.Bound{&term.Low, &term.High} {
		if *end != nil {
			*end = &syntax.Bound{Text: "?", Inclusive: (*end).Inclusive}
		}
	}
	return term
}

func usesOf(filter syntax.Node) (uses []Use) {
	for _, test := range syntax.Required(filter) {
		if use, ok := pinned(test); ok {
			uses = append(uses, use)
			continue
		}
		for term := range syntax.Terms(test) {
			// A term with no field looks in the message, at least.
			uses = append(uses, Use{cmp.Or(term.Field.Name, record.Message), Read})
		}
	}
	return uses
}

// pinned reports whether a test lets through only a few values of one field.
func pinned(test syntax.Node) (Use, bool) {
	switch test := test.(type) {
	case syntax.Or:
		first, ok := pinned(test[0])
		return first, ok && !slices.ContainsFunc(test, func(other syntax.Node) bool { use, _ := pinned(other); return use != first })
	case syntax.Term:
		switch name, parts := test.Field.Name, test.Value.Parts; {
		case test.Field.Scope != syntax.Named:
		case name == record.Level && test.Op == syntax.Range:
			return Use{name, Errors}, test.Low != nil && isError(test.Low.Text)
		case len(parts) != 1 || test.Op != syntax.Has && test.Op != syntax.Equals:
		case name == record.Level && isError(parts[0]):
			return Use{name, Errors}, true
		case test.Op == syntax.Has:
			return Use{name, Word}, true
		default:
			return Use{name, Equal}, true
		}
	}
	return Use{}, false
}

func isError(level string) bool {
	return slices.Contains([]string{"error", "fatal"}, record.NormalLevel(level))
}

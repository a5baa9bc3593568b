// Package syntax turns search text into a tree and back, and owns the word rule.
// It knows nothing of tables or SQL.
package syntax

// Node is one of All, And, Or, Not and Term.
type Node interface{ node() }

// All matches every line: the empty query, or a lone *.
type All struct{}

// And matches where all of its two or more parts do.
type And []Node

// Or matches where any of its two or more parts does.
type Or []Node

// Not is the exact complement, so it includes lines that lack the field.
type Not struct{ Node Node }

// Term tests one field. Groups such as level:(a OR b) are spread into Terms,
// and a!=b is Not of an Equals.
type Term struct {
	Field Field
	Op    Op
	Value Value // for Has, Equals and Regexp
	// Low and High are for Range. At least one is set: status>=500 has only Low.
	Low, High *Bound
}

// Op is the kind of test.
type Op uint8

// The tests.
const (
	Has    Op = iota // field:value, or a bare term
	Equals           // field=value, field.keyword:value
	Regexp           // field~"expression"
	Exists           // field:*, _exists_:field
	Range            // comparisons and [low TO high]
)

// Field says where a Term looks.
type Field struct {
	Scope Scope
	// Name is set for Named. Aliases are resolved, and a type prefix and .keyword are taken off.
	Name string
	Type Type
}

// Scope says how many fields a Term looks in.
type Scope uint8

// The scopes.
const (
	Default  Scope = iota // the table's search fields
	Named                 // one field
	Anywhere              // *:value
)

// Type is the str., num. or bool. prefix of a field name.
type Type uint8

// The prefixes.
const (
	AnyType Type = iota
	Str
	Num
	Bool
)

// Value is what a Term looks for.
type Value struct {
	// Parts is the literal text, split at the wildcards: "a" is {"a"} and *a*b is {"", "a", "b"}.
	Parts  []string
	Quoted bool
}

// Bound is one end of a Range.
type Bound struct {
	Text      string
	Quoted    bool // a quoted number compares as text
	Inclusive bool
}

func (All) node()  {}
func (And) node()  {}
func (Or) node()   {}
func (Not) node()  {}
func (Term) node() {}

// Package esquery translates what Kibana filters by (KQL, Lucene, the query DSL and saved filters) into search trees.
//
// A condition is translated whole or not at all. Where the result may find other lines than Elasticsearch
// would, the Translator's Notes say how.
package esquery

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	maxNesting    = 32
	maxQueryBytes = 64 << 10
)

// Translator holds what is known of the index, and gathers the differences that it meets.
type Translator struct {
	// IsText reports whether Elasticsearch splits a field into words. The others match only as a whole.
	IsText func(field string) bool
	Notes  []string
	depth  int
}

// Note records a difference, once.
func (t *Translator) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.Notes, note) {
		t.Notes = append(t.Notes, note)
	}
}

// Query translates {language, query}. Older objects have just Lucene text, or a query of the DSL.
func (t *Translator) Query(query gjson.Result) (syntax.Node, error) {
	text, language := query, query.Get("language").Str
	if inner := query.Get("query"); query.IsObject() && (inner.Exists() || language != "") {
		text = inner
	}
	switch {
	case text.IsObject():
		return t.DSL(text)
	case language == "kuery":
		return t.KQL(text.String())
	case language == "lucene" || language == "":
		return t.Lucene(text.String())
	}
	return nil, fmt.Errorf("its query is in the language %.40q", language)
}

// nested runs one more level of a parser's recursion.
func (t *Translator) nested(parse func() (syntax.Node, error)) (syntax.Node, error) {
	if t.depth >= maxNesting {
		return nil, fmt.Errorf("it is nested more than %d deep", maxNesting)
	}
	t.depth++
	defer func() { t.depth-- }()
	return parse()
}

// Text prints a tree, provided that a search can be that long and deep.
func Text(node syntax.Node) (string, error) {
	if node == nil || isAll(node) {
		return "", nil
	}
	text := syntax.Print(node)
	if _, err := syntax.Parse(text); err != nil {
		return "", errors.New("its condition does not fit a search: " + err.Error())
	}
	return text, nil
}

// FieldName is Logbay's name for a field. A multi-field is another index of the same value.
func FieldName(name string) string {
	for _, suffix := range []string{".keyword", ".text"} {
		if base, ok := strings.CutSuffix(name, suffix); ok && base != "" {
			name = base
			break
		}
	}
	switch name {
	case "@timestamp":
		return record.Timestamp
	case "msg":
		return record.Message
	}
	return name
}

func isAll(node syntax.Node) bool {
	_, all := node.(syntax.All)
	return all
}

// Negate is the complement of node.
func Negate(node syntax.Node) syntax.Node {
	if not, ok := node.(syntax.Not); ok {
		return not.Node
	}
	return syntax.Not{Node: node}
}

// AnyOf matches where any of nodes does, and so nowhere if there are none.
func AnyOf(nodes ...syntax.Node) syntax.Node {
	switch {
	case len(nodes) == 0:
		return syntax.Not{Node: syntax.All{}}
	case slices.ContainsFunc(nodes, isAll):
		return syntax.All{}
	}
	return syntax.AnyOf(nodes...)
}

package flow

import (
	"slices"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const maxSharedWith = 5

// Selector finds a source's lines in a search or an alert rule. A line does not say which way it came,
// so it goes by their domains and, where other sources have those too, by their hosts.
type Selector struct {
	Query string `json:"query"`
	// By is host if the source has too many to list, and only they can tell it from the others.
	By string `json:"by,omitempty"`
	// SharedWith names the first other sources whose lines it may find as well.
	SharedWith []string `json:"shared_with,omitempty"`
}

func selectorOf(source models.FlowSource, all []models.FlowSource, origin func(models.SourceKey) Origin) *Selector {
	if len(source.Domains.List) == 0 && !source.Domains.Many || source.Via == viaReplay {
		return nil
	}
	var rivals []models.FlowSource
	for _, other := range all {
		if other.SourceKey != source.SourceKey && other.Via != viaReplay && overlap(source.Domains, other.Domains) {
			rivals = append(rivals, other)
		}
	}
	selector, tests := &Selector{}, anyOf(record.Domain, source.Domains)
	if len(rivals) > 0 {
		tests = append(tests, anyOf(record.Host, source.Hosts)...)
		if source.Hosts.Many {
			selector.By = record.Host
		}
	}
	for _, other := range rivals {
		if len(selector.SharedWith) < maxSharedWith && overlap(source.Hosts, other.Hosts) {
			selector.SharedWith = append(selector.SharedWith, origin(other.SourceKey).Name)
		}
	}
	if len(tests) == 1 {
		selector.Query = syntax.Print(tests[0])
	} else if len(tests) > 1 {
		selector.Query = syntax.Print(syntax.And(tests))
	}
	return selector
}

func overlap(a, b models.Names) bool {
	if a.Many || b.Many {
		return (a.Many || len(a.List) > 0) && (b.Many || len(b.List) > 0)
	}
	return slices.ContainsFunc(a.List, func(name string) bool { return slices.Contains(b.List, name) })
}

// anyOf is the test that a column has one of the names, or no test if they are not listed.
func anyOf(column string, names models.Names) []syntax.Node {
	var tests []syntax.Node
	for _, name := range names.List {
		tests = append(tests, syntax.Having(column, record.Text(name)))
	}
	if len(tests) > 1 {
		return []syntax.Node{syntax.Or(tests)}
	}
	return tests
}

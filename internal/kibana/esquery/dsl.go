package esquery

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/syntax"
)

// DSL translates a query of Elasticsearch's JSON language.
func (t *Translator) DSL(query gjson.Result) (syntax.Node, error) {
	kinds := query.Map()
	if !query.IsObject() || len(kinds) > 1 {
		return nil, fmt.Errorf("%.80q is not one query", query.Raw)
	}
	for kind, body := range kinds {
		return t.nested(func() (syntax.Node, error) { return t.queryOf(kind, body) })
	}
	return syntax.All{}, nil
}

func (t *Translator) queryOf(kind string, body gjson.Result) (syntax.Node, error) {
	switch kind {
	case "match_all":
		return syntax.All{}, nil
	case "match_none":
		return AnyOf(), nil
	case "bool":
		return t.boolQuery(body)
	case "constant_score":
		return t.DSL(body.Get("filter"))
	case "exists":
		return Exists(body.Get("field").Str)
	case "query_string":
		fields := append(body.Get("fields").Array(), body.Get("default_field").Array()...)
		if len(fields) > 1 || body.Get("minimum_should_match").Exists() {
			return nil, fmt.Errorf("a search cannot do what the query_string %.80q does", body.Raw)
		}
		field := cmp.Or(append(fields, gjson.Result{})[0].Str, anyField)
		return t.lucene(body.Get("query").String(), field, strings.EqualFold(body.Get("default_operator").Str, "and"))
	case "match", "match_phrase", "term", "terms", "prefix", "wildcard", "regexp", "range", "geo_bounding_box":
		fields := body.Map()
		delete(fields, "ignore_unmapped")
		delete(fields, "boost")
		delete(fields, "_name")
		for name, test := range fields {
			if len(fields) == 1 {
				return t.fieldQuery(kind, name, test)
			}
		}
		return nil, fmt.Errorf("a %s filter must name one field", kind)
	}
	return nil, fmt.Errorf("a search has no equal of the %.40q filter", kind)
}

func (t *Translator) boolQuery(body gjson.Result) (syntax.Node, error) {
	var all boolean
	for _, list := range []struct {
		key  string
		part occurrence
	}{{"must", must}, {"filter", must}, {"should", should}, {"must_not", mustNot}} {
		for _, query := range body.Get(list.key).Array() {
			node, err := t.DSL(query)
			if err != nil {
				return nil, err
			}
			all[list.part] = append(all[list.part], node)
		}
	}
	least := body.Get("minimum_should_match").String()
	if least != "" && least != "0" && least != "1" {
		return nil, fmt.Errorf("a search cannot ask for %.10s of several conditions", least)
	}
	return all.node(least == "1"), nil
}

func (t *Translator) fieldQuery(kind, name string, test gjson.Result) (syntax.Node, error) {
	value, anyCase := test, test.Get("case_insensitive").Bool()
	for _, key := range []string{"query", "value", "wildcard"} {
		if inner := test.Get(key); test.IsObject() && inner.Exists() {
			value = inner
		}
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`).Replace(value.String())
	switch {
	case kind == "range":
		return t.rangeQuery(name, test)
	case kind == "geo_bounding_box":
		return t.box(name, test)
	case value.IsObject() || test.Get("fuzziness").Exists() || test.Get("slop").Int() > 0 || test.Get("minimum_should_match").Exists():
		return nil, fmt.Errorf("a search cannot do what the %s filter on %.80s does", kind, name)
	case kind == "terms":
		return gather(value.Array(), AnyOf, func(one gjson.Result) (syntax.Node, error) { return t.match(name, []string{one.String()}, true) })
	case kind == "regexp":
		return t.Pattern(name, value.String(), anyCase)
	case kind == "wildcard":
		return t.Wildcard(name, value.String(), anyCase)
	case kind == "prefix":
		return t.Wildcard(name, literal+"*", anyCase)
	case anyCase:
		return t.Wildcard(name, literal, true)
	}
	node, err := t.match(name, []string{value.String()}, kind != "match" || test.Get("type").Str == "phrase")
	if words, several := node.(syntax.Or); several && strings.EqualFold(test.Get("operator").Str, "and") {
		node = syntax.AllOf(words...)
	}
	return node, err
}

func (t *Translator) rangeQuery(name string, bounds gjson.Result) (syntax.Node, error) {
	operators := [][2]string{{"gte", ">="}, {"gt", ">"}, {"from", ">="}, {"lte", "<="}, {"lt", "<"}, {"to", "<="}}
	if bounds.Get("include_lower").Type == gjson.False {
		operators[2][1] = ">"
	}
	if bounds.Get("include_upper").Type == gjson.False {
		operators[5][1] = "<"
	}
	if zone := bounds.Get("time_zone").Str; zone != "" {
		t.Note("Times that %s is compared with are in the viewer's zone, not in %.40s.", FieldName(name), zone)
	}
	var tests []syntax.Node
	for _, operator := range operators {
		if bound := bounds.Get(operator[0]).String(); bound != "" {
			test, err := t.Compare(name, operator[1], bound)
			if err != nil {
				return nil, err
			}
			tests = append(tests, test)
		}
	}
	if len(tests) == 0 {
		return Exists(name)
	}
	return between(tests), nil
}

// Filters translates the filters under a search bar. Those that are switched off test nothing.
func (t *Translator) Filters(filters gjson.Result) (syntax.Node, error) {
	return gather(enabled(filters), syntax.AllOf, t.filter)
}

func enabled(filters gjson.Result) (on []gjson.Result) {
	for _, filter := range filters.Array() {
		if !filter.Get("meta.disabled").Bool() {
			on = append(on, filter)
		}
	}
	return on
}

func (t *Translator) filter(filter gjson.Result) (node syntax.Node, err error) {
	// Until Kibana 8, some kinds of query lay beside meta.
	beside := filter.Map()
	delete(beside, "meta")
	delete(beside, "$state")
	switch meta := filter.Get("meta"); {
	case meta.Get("type").Str == "combined":
		combine := syntax.AllOf
		if strings.EqualFold(meta.Get("relation").Str, "or") {
			combine = AnyOf
		}
		node, err = t.nested(func() (syntax.Node, error) { return gather(enabled(meta.Get("params")), combine, t.filter) })
	case len(beside["query"].Map()) > 0:
		node, err = t.DSL(beside["query"])
	default:
		delete(beside, "query")
		err = fmt.Errorf("the filter on %.80q holds no single query", meta.Get("key").Str)
		for kind, body := range beside {
			if len(beside) == 1 {
				node, err = t.queryOf(kind, body)
			}
		}
	}
	if err == nil && filter.Get("meta.negate").Bool() {
		node = Negate(node)
	}
	return node, err
}

func gather(items []gjson.Result, combine func(...syntax.Node) syntax.Node, each func(gjson.Result) (syntax.Node, error)) (syntax.Node, error) {
	nodes := make([]syntax.Node, len(items))
	for i, item := range items {
		var err error
		if nodes[i], err = each(item); err != nil {
			return nil, err
		}
	}
	return combine(nodes...), nil
}

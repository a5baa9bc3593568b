package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/kibana/esql"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/syntax"
)

// verdict has the lines for which a condition is true, and those for which it is false. For a line that lacks a field it is neither.
type verdict struct{ holds, fails syntax.Node }

func (p *piped) test(e esql.Expr) (v verdict, err error) {
	var parts [2]verdict
	if isLogic := e.Op == "not" && len(e.Args) == 1 || (e.Op == "and" || e.Op == "or") && len(e.Args) == 2; !isLogic {
		return p.fieldTest(e)
	}
	for i, argument := range e.Args {
		if parts[i], err = p.test(argument); err != nil {
			return v, err
		}
	}
	switch a, b := parts[0], parts[1]; e.Op {
	case "and":
		return verdict{syntax.AllOf(a.holds, b.holds), esquery.AnyOf(a.fails, b.fails)}, nil
	case "or":
		return verdict{esquery.AnyOf(a.holds, b.holds), syntax.AllOf(a.fails, b.fails)}, nil
	default:
		return verdict{a.fails, a.holds}, nil
	}
}

func (p *piped) fieldTest(e esql.Expr) (v verdict, err error) {
	unknown := fmt.Errorf("a search cannot test as its %.20s does", strings.ToUpper(cmp.Or(strings.TrimPrefix(e.Op, "\x00"), "condition")))
	if len(e.Args) == 0 {
		return v, unknown
	}
	if (e.Op == "kql" || e.Op == "qstr") && e.Args[0].Op == esql.Text {
		v.holds, err = map[string]func(string) (syntax.Node, error){"kql": p.KQL, "qstr": p.Lucene}[e.Op](e.Args[0].Value)
		return verdict{v.holds, esquery.Negate(v.holds)}, err
	}
	name, plain := plainField(e.Args[0])
	has, err := esquery.Exists(name)
	switch {
	case !plain || err != nil:
		return v, errors.New("it tests a computed value")
	case (e.Op == "null") != (len(e.Args) == 1):
		return v, unknown
	case e.Op == "null":
		return verdict{esquery.Negate(has), has}, nil
	case name == "@timestamp" && slices.Contains([]string{">=?_tstart", ">?_tstart", "<?_tend", "<=?_tend"}, e.Op+e.Args[1].Value):
		return verdict{syntax.All{}, esquery.AnyOf()}, nil
	}
	var options []syntax.Node
	for _, argument := range e.Args[1:] {
		text, ok := literal(argument)
		if !ok {
			return v, fmt.Errorf("it compares %.60s with a parameter, or a computed value", name)
		}
		node, err := p.against(e.Op, name, text)
		if options = append(options, node); err != nil || node == nil {
			return v, cmp.Or(err, unknown)
		}
	}
	v = verdict{esquery.AnyOf(options...), syntax.AllOf(has, esquery.Negate(esquery.AnyOf(options...)))}
	if e.Op == "!=" {
		v.holds, v.fails = v.fails, v.holds
	}
	return v, nil
}

// against is nil for an operator or function that it does not know.
func (p *piped) against(operator, name, text string) (syntax.Node, error) {
	whole := esquery.FieldName(name) + ".keyword"
	switch operator {
	case "==", "!=", "in":
		return esquery.Equal(name, text)
	case "<", "<=", ">", ">=":
		return p.Compare(name, operator, text)
	case "like":
		return p.Wildcard(whole, text, false)
	case "rlike":
		return p.Pattern(whole, text, false)
	case "starts_with":
		return esquery.Equal(name, text, "")
	case "ends_with":
		return esquery.Equal(name, "", text)
	case "cidr_match":
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, err
		}
		return esquery.InNetwork(name, network)
	}
	return nil, nil
}

func literal(e esql.Expr) (string, bool) {
	switch {
	case e.Op == "now":
		return "now", true
	case e.Op == "-" && e.Args[0].Op == "now" && e.Args[1].Op == "interval":
		return "now-" + e.Args[1].Value, true
	case e.Op == esql.Name:
		word := strings.ToLower(e.Value)
		return word, word == "true" || word == "false"
	}
	return e.Value, e.Op == esql.Text || e.Op == esql.Number
}

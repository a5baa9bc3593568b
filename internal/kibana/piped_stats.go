package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esql"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// numbers makes metrics of the shown columns, and splits of all that STATS groups by.
func (p *piped) numbers(shown []shownColumn) error {
	labels := map[string]string{}
	for _, column := range shown {
		if e := p.columns[column.name]; e.Op == groupKey {
			labels[e.Value] = column.label
		} else {
			found, err := p.metric(e)
			for i := range found {
				found[i].Unit = column.unit
			}
			p.addMetrics(cmp.Or(column.label, column.name), found, err)
		}
	}
	if len(shown) == len(labels) {
		p.Metrics = metrics{{Metric: "count"}}
	}
	if len(p.keys) > 1 {
		p.Note("Each field that it groups by has its own top values, where the query limited their combinations.")
	}
	var times []esql.Expr
	for i, key := range p.keys {
		if slices.Contains([]string{"bucket", "tbucket", "date_trunc"}, key.Op) {
			times = append(times, key)
		} else if err := p.split(key, strconv.Itoa(i), labels[strconv.Itoa(i)]); err != nil {
			return err
		}
	}
	for _, key := range times {
		if err := p.buckets(key); err != nil {
			return err
		}
	}
	return nil
}

func (p *piped) buckets(key esql.Expr) error {
	name, interval := "@timestamp", ""
	for _, argument := range key.Args {
		if plain, ok := plainField(argument); ok {
			name = plain
		} else if argument.Op == "interval" {
			interval = argument.Value
		}
	}
	if name != "@timestamp" && interval == "" {
		if len(key.Args) != 2 || key.Args[1].Op != esql.Number {
			return fmt.Errorf("it chooses buckets of %.60s from a count", name)
		}
		step, _ := strconv.ParseFloat(key.Args[1].Value, 64) // it is a number
		p.addSteps(&p.chart, name, step)
		return nil
	}
	if p.limit > 0 {
		p.Note("It shows every bucket, and not only %d rows.", p.limit)
	}
	return p.addTime(&p.chart, name, interval)
}

func (p *piped) split(key esql.Expr, number, label string) error {
	if key.Op == "case" {
		return p.cases(key.Args, label)
	}
	if key.Op == "coalesce" && len(key.Args) == 2 && key.Args[1].Op == esql.Text {
		p.Note("Lines without a value are in the group of missing values, and not in %.40q.", key.Args[1].Value)
		key = key.Args[0]
	}
	name, plain := plainField(key)
	if !plain {
		return fmt.Errorf("it groups by the result of %.20s", strings.ToUpper(key.Op))
	}
	split := models.Split{Field: name, Label: label, Size: cmp.Or(p.limit, dashboards.MaxSize/10), Missing: true, HideOther: true}
	if p.limit == 0 {
		p.Note("Values of %s past the first %d are joined as Other.", field(name), split.Size)
		split.HideOther = false
	}
	by := ranking{metric: p.Metrics[:min(1, len(p.Metrics))]}
	if len(p.order) > 0 && p.order[0].Op == groupKey && p.order[0].Value == number {
		by.byKey, split.Ascending = true, !p.order[0].Descending
	} else if len(p.order) > 0 && p.order[0].Op != groupKey {
		by.metric, _ = p.metric(p.order[0].Expr) // addTerms says so if there is none
		split.Ascending = !p.order[0].Descending
	}
	p.addTerms(&p.chart, split, by)
	return nil
}

// cases splits by CASE(test, label, ..., otherwise). A line is in the group of the first test that it passes.
func (p *piped) cases(arguments []esql.Expr, label string) error {
	split, groups := models.Split{Label: line(label)}, map[string][]syntax.Node{}
	var rest syntax.Node = syntax.All{}
	if len(arguments)%2 == 0 {
		arguments = append(slices.Clip(arguments), esql.Expr{Op: esql.Text, Value: "(missing)"})
	}
	for pair := range slices.Chunk(arguments, 2) {
		value, passing := pair[len(pair)-1], rest
		if value.Op != esql.Text && value.Op != esql.Number || len(arguments) > 2*dashboards.MaxGroups {
			return errors.New("it groups by a CASE that gives more than some fixed values")
		}
		if len(pair) == 2 {
			test, err := p.test(pair[0])
			if err != nil {
				return err
			}
			passing, rest = syntax.AllOf(rest, test.holds), syntax.AllOf(rest, esquery.Negate(test.holds))
		}
		if groups[value.Value] = append(groups[value.Value], passing); len(groups[value.Value]) == 1 {
			split.Queries = append(split.Queries, models.NamedQuery{Label: value.Value})
		}
	}
	for i, group := range split.Queries {
		split.Queries[i] = models.NamedQuery{Label: line(group.Label), Query: syntax.Print(esquery.AnyOf(groups[group.Label]...))}
	}
	if p.Splits = append(p.Splits, split); p.limit > 0 && p.limit < len(split.Queries) {
		p.Note("It shows all %d groups, and not only %d.", len(split.Queries), p.limit)
	}
	return nil
}

func (p *piped) metric(e esql.Expr) (found metrics, err error) {
	function := map[string]string{"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "coalesce": "defaults", "round": "round"}[e.Op]
	switch {
	case e.Op == measured && len(e.Args) == 2:
		if found, err = p.metric(e.Args[0]); err != nil {
			return nil, err
		}
		return p.only(found, e.Args[1])
	case e.Op == measured || e.Op == "to_double" && len(e.Args) == 1:
		return p.metric(e.Args[0])
	case function != "":
		operands := make([]operand, len(e.Args))
		for i, argument := range e.Args {
			if operands[i].isNumber = argument.Op == esql.Number; operands[i].isNumber {
				operands[i].number, _ = strconv.ParseFloat(argument.Value, 64) // it is a number
			} else if operands[i].metrics, err = p.metric(argument); err != nil {
				return nil, err
			}
		}
		if function == "divide" && !slices.ContainsFunc(e.Args, isFraction) {
			p.Note("A division keeps its fraction, which ES|QL drops for whole numbers.")
		}
		return p.arithmetic(function, operands)
	case e.Op == "count" && (len(e.Args) == 0 || e.Args[0].Value == "*"):
		return metricOf("count", "")
	case len(e.Args) == 0:
		return nil, errors.New("it is no metric")
	}
	return p.aggregate(e.Op, e.Args)
}

func isFraction(e esql.Expr) bool {
	return e.Op == "to_double" || e.Op == esql.Number && strings.Contains(e.Value, ".") || slices.ContainsFunc(e.Args, isFraction)
}

func (p *piped) aggregate(function string, arguments []esql.Expr) (metrics, error) {
	of := arguments[0]
	// SUM(CASE(test, 1, 0)) is a count, and SUM(CASE(test, field, 0)) a sum, of the lines that pass.
	if function == "sum" && of.Op == "case" && (len(of.Args) == 2 || len(of.Args) == 3 && of.Args[2].Op == esql.Number && of.Args[2].Value == "0") {
		found, err := p.aggregate(function, of.Args[1:2])
		if err != nil {
			return nil, err
		}
		return p.only(found, of.Args[0])
	}
	name, plain := plainField(of)
	switch {
	case function == "sum" && of.Op == esql.Number && of.Value == "1":
		return metricOf("count", "")
	case !plain:
		return nil, fmt.Errorf("a metric cannot be the %.20s of a computed value", strings.ToUpper(function))
	case function == "percentile" && len(arguments) == 2 && arguments[1].Op == esql.Number:
		percent, err := strconv.ParseFloat(arguments[1].Value, 64)
		return metrics{percentileOf(name, percent)}, err
	}
	return metricOf(function, name)
}

func (p *piped) only(found metrics, condition esql.Expr) (metrics, error) {
	test, err := p.test(condition)
	if err != nil {
		return nil, err
	}
	return narrowed(found, syntax.Print(test.holds))
}

package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/models"
)

// lensColumns are those of one layer. whole tells whether that has time buckets.
type lensColumns struct {
	*conversion
	byID  map[string]gjson.Result
	whole *chart
}

func (l lensColumns) metric(id string) (metrics, error) { return l.metricOf(l.byID[id]) }

func (l lensColumns) metricOf(column gjson.Result) (found metrics, err error) {
	if err := l.step(); err != nil {
		return nil, err
	} else if column.Get("timeShift").Str+column.Get("reducedTimeRange").Str != "" {
		return nil, errShifted
	}
	operation := column.Get("operationType").Str
	if found, err = l.operation(operation, column); err != nil {
		return nil, err
	}
	if found, err = l.filtered(found, column.Get("filter")); err != nil {
		return nil, err
	}
	if unit := column.Get("timeScale").Str; unit != "" && operation != "counter_rate" {
		if found, err = perUnit(found, unit, l.whole); err != nil {
			return nil, err
		}
	}
	format := column.Get("params.format")
	unit := unitOf(format.Get("id").Str)
	if format.Get("id").Str == "duration" {
		unit = l.durationUnit(cmp.Or(format.Get("params.fromUnit").Str, "seconds"))
	}
	for i := range found {
		found[i].Unit = cmp.Or(unit, line(format.Get("params.suffix").Str), found[i].Unit)
	}
	return found, nil
}

func (l lensColumns) operation(operation string, column gjson.Result) (metrics, error) {
	name, params := column.Get("sourceField").Str, column.Get("params")
	switch operation {
	case "count":
		if name == "___records___" || name == "Records" {
			name = ""
		}
	case "percentile":
		return metrics{percentileOf(name, cmp.Or(params.Get("percentile").Float(), 95))}, nil
	case "last_value":
		return l.lastOf(name, params.Get("sortField").Str, column.Get("dataType").Str == "number")
	case "static_value":
		return nil, errFixed
	case "moving_average":
		l.Note(unsmoothed)
		return l.metric(column.Get("references.0").Str)
	case "math":
		return l.formula(params.Get("tinymathAst"))
	case "formula", "cumulative_sum", "differences", "derivative", "counter_rate", "normalize_by_unit":
		inner, err := l.metric(column.Get("references.0").Str)
		switch {
		case err != nil:
			return nil, err
		case operation == "formula":
			return inner, nil
		case operation == "counter_rate":
			return l.counterRate(inner, l.whole)
		case operation == "normalize_by_unit":
			return perUnit(inner, params.Get("unit").Str, l.whole)
		case operation == "cumulative_sum":
			return transformed(inner, models.Cumulative, l.whole)
		}
		return transformed(inner, models.Difference, l.whole)
	}
	if column.Get("dataType").Str == "date" {
		return nil, errTimeMetric
	}
	return metricOf(operation, name)
}

var errFixed = errors.New("a metric cannot be a fixed number")

// formula reads the tree that Lens keeps beside a formula's text. Its leaves are numbers and the ids of columns.
func (l lensColumns) formula(tree gjson.Result) (metrics, error) {
	if tree.Type == gjson.String {
		return l.metric(tree.Str)
	}
	operands := make([]operand, 0, 2)
	for _, argument := range tree.Get("args").Array() {
		var o operand
		err := l.step()
		if o.number, o.isNumber = constant(argument, 0); !o.isNumber && err == nil {
			o.metrics, err = l.formula(argument)
		}
		if err != nil {
			return nil, err
		}
		operands = append(operands, o)
	}
	return l.arithmetic(tree.Get("name").Str, operands)
}

// constant works out a part of a formula that has only products of numbers.
func constant(tree gjson.Result, depth int) (float64, bool) {
	name, arguments := tree.Get("name").Str, tree.Get("args").Array()
	if tree.Type == gjson.Number || len(arguments) != 2 || depth > 8 || name != "multiply" && name != "divide" {
		return tree.Num, tree.Type == gjson.Number
	}
	left, leftOK := constant(arguments[0], depth+1)
	right, rightOK := constant(arguments[1], depth+1)
	if name == "divide" {
		right = 1 / right
	}
	return left * right, leftOK && rightOK
}

// operand is a number, or the metrics that add up to a part of a formula.
type operand struct {
	metrics  metrics
	number   float64
	isNumber bool
}

// arithmetic does what a panel's metric can: a scale, and a share. A sum is shown as its terms.
func (c *conversion) arithmetic(function string, operands []operand) (metrics, error) {
	unable := fmt.Errorf("a metric cannot %.20s as this formula does", cmp.Or(function, "compute"))
	if !slices.Contains([]string{"add", "subtract", "multiply", "divide"}, function) {
		unable = fmt.Errorf("a metric cannot use the function %.20q", function)
	}
	if len(operands) == 0 || len(operands) > 2 {
		return nil, unable
	}
	left, right := operands[0], operands[len(operands)-1]
	if function == "multiply" && left.isNumber {
		left, right = right, left
	}
	switch {
	case left.isNumber:
	case function == "round":
		c.Note("Its numbers are not rounded as the formula asks.")
		return left.metrics, nil
	case function == "defaults" && right.isNumber:
		if right.number != 0 || slices.ContainsFunc(left.metrics, func(m models.PanelMetric) bool { return m.Metric != "count" || m.Transform != "" }) {
			c.Note("Where there is no value it shows none, and not %v.", right.number)
		}
		return left.metrics, nil
	case function == "multiply" && right.number != 0:
		return scaled(left.metrics, right.number), nil
	case function == "divide" && right.number != 0:
		return scaled(left.metrics, 1/right.number), nil
	case function == "divide" && len(left.metrics) == 1 && len(right.metrics) == 1:
		if share, ok := shareOf(left.metrics[0], right.metrics[0]); ok {
			return share, nil
		}
	case function == "add" && !right.isNumber && len(operands) == 2:
		c.Note("The terms of a sum are shown each by itself, and are not added up.")
		return append(left.metrics, right.metrics...), nil
	}
	return nil, unable
}

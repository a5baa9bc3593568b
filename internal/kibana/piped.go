package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esql"
	"github.com/logbay/logbay/models"
)

// shownColumn is one of an ES|QL query's that a panel draws.
type shownColumn struct{ name, label, unit string }

func shownColumns(layer, drawn gjson.Result) (shown []shownColumn) {
	for _, column := range layer.Get("columns").Array() {
		if name := column.Get("fieldName").Str; names(drawn, column.Get("columnId").Str) {
			shown = append(shown, shownColumn{name, cmp.Or(column.Get("label").Str, name), unitOf(column.Get("params.format.id").Str)})
		}
	}
	return shown
}

// piped is an ES|QL query, as far as its commands have been read.
type piped struct {
	*conversion
	chart
	// columns are those that the commands have named, each in terms of the lines' fields and of metrics.
	columns map[string]esql.Expr
	// kept are the names of the last STATS or KEEP.
	kept []string
	// keys are what STATS groups by. They are nil before it.
	keys  []esql.Expr
	order []esql.Item
	limit int
}

// esql reads a query that filters lines and then lists them or sums them up once. Most in dashboards are such.
func (c *conversion) esql(text string, shown []shownColumn) (chart, error) {
	commands, err := esql.Parse(text)
	p := &piped{conversion: c, columns: map[string]esql.Expr{}}
	for i := 0; i < len(commands) && err == nil; i++ {
		err = p.read(commands[i])
	}
	if len(shown) == 0 {
		for _, name := range p.kept {
			shown = append(shown, shownColumn{name: name, label: name})
		}
	}
	if err == nil && p.keys == nil {
		err = p.lines(shown)
	} else if err == nil {
		err = p.numbers(shown)
	}
	if err != nil {
		return chart{}, fmt.Errorf("its ES|QL query has no equal: %w", err)
	}
	return p.chart, nil
}

func (p *piped) read(command esql.Command) error {
	if command.Verb == "from" {
		p.chart.index = command.Items[0].Name
		return nil
	}
	items := slices.Clone(command.Items)
	for i := range items {
		var err error
		if items[i].Expr, err = p.resolve(items[i].Expr); err != nil {
			return err
		}
		if command.Verb == "eval" || command.Verb == "rename" {
			p.columns[items[i].Name] = items[i].Expr
		}
	}
	switch command.Verb {
	case "where":
		if p.keys != nil {
			p.Note("Groups are shown whether or not %.100s.", line(items[0].Name))
			return nil
		}
		test, err := p.test(items[0].Expr)
		if err == nil {
			p.narrow(test.holds)
		}
		return err
	case "stats":
		return p.stats(items, command.By)
	case "keep":
		p.kept = nil
		for _, item := range items {
			p.kept = append(p.kept, item.Name)
		}
	case "sort":
		p.order = items
	case "limit":
		p.limit, _ = strconv.Atoi(items[0].Value) // a parameter leaves the usual limit
	}
	return nil
}

// resolve puts what earlier commands have defined in place of its names.
func (p *piped) resolve(e esql.Expr) (_ esql.Expr, err error) {
	if defined, found := p.columns[e.Value]; found && e.Op == esql.Name {
		e = defined
	} else {
		e.Args = slices.Clone(e.Args)
		for i := 0; i < len(e.Args) && err == nil; i++ {
			e.Args[i], err = p.resolve(e.Args[i])
		}
	}
	if sizeOf(e, 0) > maxExpression {
		return e, errors.New("an expression is too large")
	}
	return e, err
}

const maxExpression = 1000

// sizeOf adds an expression's nodes to a count, and stops early, as definitions can double at each step.
func sizeOf(e esql.Expr, size int) int {
	size++
	for i := 0; i < len(e.Args) && size <= maxExpression; i++ {
		size = sizeOf(e.Args[i], size)
	}
	return size
}

// The Ops that mark what STATS gives.
const groupKey, measured = "\x00key", "\x00metric"

func (p *piped) stats(items, by []esql.Item) error {
	if p.keys != nil {
		return errors.New("it sums up twice")
	}
	if p.limit > 0 {
		p.Note("It counts all lines, and not only the first %d.", p.limit)
	}
	p.keys, p.kept, p.order, p.limit = []esql.Expr{}, nil, nil, 0
	outputs := map[string]esql.Expr{}
	for _, item := range by {
		key, err := p.resolve(item.Expr)
		if err != nil {
			return err
		}
		outputs[item.Name], p.keys = esql.Expr{Op: groupKey, Value: strconv.Itoa(len(p.keys))}, append(p.keys, key)
	}
	for _, item := range items {
		metric := esql.Expr{Op: measured, Args: []esql.Expr{item.Expr}}
		if item.Where != nil {
			only, err := p.resolve(*item.Where)
			if metric.Args = append(metric.Args, only); err != nil {
				return err
			}
		}
		outputs[item.Name], p.kept = metric, append(p.kept, item.Name)
	}
	p.columns = outputs
	return nil
}

func (p *piped) lines(shown []shownColumn) error {
	p.Kind, p.Limit = models.TablePanel, min(max(p.limit, 0), dashboards.MaxLines)
	for _, column := range shown {
		e, _ := p.resolve(esql.Expr{Op: esql.Name, Value: column.name}) // it has been resolved before
		if name, plain := plainField(e); plain && !strings.Contains(name, "*") {
			p.addColumn(&p.chart, name)
		} else {
			p.Note("The computed column %.60q is left out.", column.name)
		}
	}
	if len(p.order) > 0 {
		name, plain := plainField(p.order[0].Expr)
		if !plain {
			return errors.New("it sorts by a computed column")
		}
		sortBy(&p.chart, name, !p.order[0].Descending)
	}
	if !slices.Contains([]string{"lnsDatatable", "search"}, p.conversion.kind) {
		return errors.New("it draws single lines as a chart")
	}
	return nil
}

// plainField sees through the casts that change no value.
func plainField(e esql.Expr) (string, bool) {
	if len(e.Args) == 1 && slices.Contains([]string{"to_string", "to_keyword", "to_double", "to_ip"}, e.Op) {
		return plainField(e.Args[0])
	}
	return e.Value, e.Op == esql.Name && !strings.HasPrefix(e.Value, "?")
}

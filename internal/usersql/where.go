package usersql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	searchFunction = "search"
	maxTests       = 100
)

// where hands a table the searches that all its lines must match, so that its indexes serve them, and the times that it may skip.
func (r *rewriting) where(q *parser.SelectQuery) string {
	var conditions []parser.Expr
	if q.Prewhere != nil {
		conditions = operands(q.Prewhere.Expr, "AND")
	}
	if q.Where != nil {
		conditions = append(conditions, operands(q.Where.Expr, "AND")...)
	}
	var kept []string
	for _, condition := range conditions {
		if it, filter := r.filterOf(condition); it != nil && it.filterable {
			it.reference.filters = append(it.reference.filters, filter)
			continue
		}
		kept = append(kept, r.expr(condition))
		if r.err == nil {
			r.narrow(condition)
		}
	}
	return when(len(kept) > 0, " WHERE "+strings.Join(kept, " AND "))
}

// filterOf gives a condition as one search, if it is made of nothing but searches of one table.
func (r *rewriting) filterOf(node parser.Expr) (of *item, filter syntax.Node) {
	defer r.ascend()
	if !r.descend(node) {
		return nil, nil
	}
	switch node := bare(node).(type) {
	case *parser.FunctionExpr:
		if strings.EqualFold(node.Name.Name, searchFunction) {
			return r.search(node)
		}
	case *parser.UnaryExpr:
		if node.Kind == "NOT" {
			of, filter = r.filterOf(node.Expr)
			return of, syntax.Not{Node: filter}
		}
	case *parser.BinaryOperation:
		if node.Operation != "AND" && node.Operation != "OR" {
			break
		}
		var filters []syntax.Node
		for _, operand := range operands(node, node.Operation) {
			it, filter := r.filterOf(operand)
			if it == nil || of != nil && it != of {
				return nil, nil
			}
			of, filters = it, append(filters, filter)
		}
		if node.Operation == "OR" {
			return of, syntax.Or(filters)
		}
		return of, syntax.And(filters)
	}
	return nil, nil
}

// search reads search('text') or search(table, 'text'). The item is nil if it is refused.
func (r *rewriting) search(call *parser.FunctionExpr) (*item, syntax.Node) {
	arguments := call.Params.Items.Items
	tables := slices.DeleteFunc(slices.Clone(r.scope.items), func(it *item) bool { return it.reference == nil || !it.reference.table.HoldsLines() })
	if len(arguments) == 2 {
		name, _ := r.columnOf(bare(arguments[0]))
		tables, arguments = slices.DeleteFunc(tables, func(it *item) bool { return it.name != name.name }), arguments[1:]
	}
	var text *parser.StringLiteral
	if len(arguments) == 1 && call.Params.ColumnArgList == nil {
		text, _ = bare(arguments[0]).(*parser.StringLiteral)
	}
	switch {
	case text == nil:
		r.refuse(call, "search() takes a search in single quotes, as in search('level:error timeout').")
	case len(tables) == 0:
		r.refuse(call, "search() needs its log table in the FROM of the same SELECT. Move it into the subquery that reads the table.")
	case len(tables) > 1 && tables[0].reference.table != Table(anyTable{}): // the first walk cannot tell which are log tables
		r.refuse(call, "Say which table to search, as in search(%s, 'level:error').", Spell(tables[0].name))
	default:
		filter, err := syntax.Parse(textOf(text))
		if err == nil {
			return tables[0], filter
		}
		r.refuse(text, "In search(): %s", fault.From(err).Message)
	}
	return nil, nil
}

// test is a search anywhere else. Its table gives it as a column.
func (r *rewriting) test(call *parser.FunctionExpr) string {
	it, filter := r.search(call)
	if it == nil {
		return ""
	}
	// The same search must be the same column, or it could not be both selected and grouped by.
	ref := it.reference
	name := fmt.Sprintf("search(%s) #%d", syntax.Print(filter), slices.Index(r.references, ref)+1)
	if !slices.ContainsFunc(ref.tests, func(test Test) bool { return test.Column == name }) {
		if ref.tests = append(ref.tests, Test{name, filter}); len(ref.tests) > maxTests {
			return r.refuse(call, "A table may be searched at most %d times in one SELECT. Join some of the searches with OR.", maxTests)
		}
	}
	return Name(name)
}

// operands lists what a chain of one operator joins, from left to right.
func operands(node parser.Expr, operator parser.TokenKind) (all []parser.Expr) {
	for pending := []parser.Expr{node}; len(pending) > 0; {
		node, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if chain, ok := bare(node).(*parser.BinaryOperation); ok && chain.Operation == operator {
			pending = append(pending, chain.RightExpr, chain.LeftExpr)
		} else {
			all = append(all, node)
		}
	}
	return all
}

// bare takes off the brackets and wrappers that mean nothing.
func bare(node parser.Expr) parser.Expr {
	switch outer := node.(type) {
	case *parser.ColumnExpr:
		if outer.Alias == nil {
			return bare(outer.Expr)
		}
	case *parser.ParamExprList:
		if outer.ColumnArgList == nil && !outer.Items.HasDistinct && len(outer.Items.Items) == 1 {
			return bare(outer.Items.Items[0])
		}
	}
	return node
}

package usersql

import (
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/logdb"
)

// expr brackets every operation, so ClickHouse reads the same tree whatever its precedence.
func (r *rewriting) expr(node parser.Expr) string {
	defer r.ascend()
	if !r.descend(node) {
		return ""
	}
	if column, ok := r.columnOf(node); ok {
		return r.mention(column, node)
	}
	switch node := node.(type) {
	case *parser.Ident:
		if constant := constantNamed(node.Name); constant != "" {
			return constant
		}
		return r.refuse(node, "A * can only be selected, or counted as in count(*).")
	case *parser.NumberLiteral:
		if strings.Trim(node.Literal, "0123456789abcdefABCDEFx.+-") == "" {
			return node.Literal
		}
	case *parser.StringLiteral:
		return logdb.Quote(textOf(node))
	case *parser.ColumnExpr:
		if node.Alias != nil {
			return "(" + r.named(r.expr(node.Expr), node.Alias) + ")"
		}
		return r.expr(node.Expr)
	case *parser.ParamExprList:
		return r.bracketed(node)
	case *parser.ArrayParamList:
		return "[" + r.list(node.Items) + "]"
	case *parser.MapLiteral:
		return "map(" + joined(node.KeyValues, func(entry parser.KeyValue) string { return r.expr(&entry.Key) + ", " + r.expr(entry.Value) }) + ")"
	case *parser.ObjectParams:
		return "arrayElement(" + r.expr(node.Object) + ", " + r.list(node.Params.Items) + ")"
	case *parser.IndexOperation:
		return r.member(node)
	case *parser.UnaryExpr:
		if node.Kind == "NOT" || node.Kind == "-" || node.Kind == "+" {
			return "(" + string(node.Kind) + " " + r.expr(node.Expr) + ")"
		}
	case *parser.BinaryOperation:
		return r.binary(node)
	case *parser.TernaryOperation:
		return "if(" + joined([]parser.Expr{node.Condition, node.TrueExpr, node.FalseExpr}, r.expr) + ")"
	case *parser.BetweenClause:
		return "(" + r.expr(node.Expr) + when(node.Not, " NOT") + " BETWEEN " + r.expr(node.Between) + " AND " + r.expr(node.And) + ")"
	case *parser.IsNullExpr:
		return "(" + r.expr(node.Expr) + " IS NULL)"
	case *parser.IsNotNullExpr:
		return "(" + r.expr(node.Expr) + " IS NOT NULL)"
	case *parser.CaseExpr:
		sql := "(CASE" + r.optional(" ", node.Expr)
		for _, branch := range node.Whens {
			sql += " WHEN " + r.expr(branch.When) + " THEN " + r.expr(branch.Then)
		}
		return sql + r.optional(" ELSE ", node.Else) + " END)"
	case *parser.IntervalExpr:
		return "(INTERVAL (" + r.expr(node.Expr) + ") " + unitOf(node.Unit.Name) + ")"
	case *parser.CastExpr:
		return "CAST(" + r.expr(node.Expr) + ", " + r.typeName(node.AsType) + ")"
	case *parser.ExtractExpr:
		if part, ok := node.Parameters[0].(*parser.IntervalFrom); ok && len(node.Parameters) == 1 {
			return "EXTRACT(" + unitOf(part.Interval.Name) + " FROM " + r.expr(part.FromExpr) + ")"
		}
		return "extract(" + joined(node.Parameters, r.expr) + ")"
	case *parser.FunctionExpr:
		return r.call(node)
	case *parser.WindowFunctionExpr:
		return r.call(node.Function) + " OVER " + r.over(node.OverExpr)
	case *parser.SubQuery:
		return r.subquery(node.Select)
	case *parser.SelectQuery:
		return r.subquery(node)
	case *parser.QueryParam, *parser.PlaceHolder:
		return r.refuse(node, "Query parameters are not supported. Write the value in their place.")
	}
	return r.unknown(node)
}

func (r *rewriting) unknown(node parser.Expr) string {
	return r.refuse(node, "The SQL at %.40q is not supported.", r.source.tokens.at(r.source.tokenAt(int(node.Pos()))).text)
}

func (r *rewriting) list(list *parser.ColumnExprList) string {
	if list.HasDistinct {
		return r.refuse(list, "DISTINCT can only follow SELECT, or start the arguments of an aggregate function.")
	}
	return joined(list.Items, func(node parser.Expr) string {
		if item, ok := node.(*parser.ColumnExpr); ok {
			return r.named(r.expr(item.Expr), item.Alias)
		}
		return r.expr(node)
	})
}

func (r *rewriting) bracketed(list *parser.ParamExprList) string {
	if list.ColumnArgList != nil {
		return r.refuse(list.ColumnArgList, "An operator or a comma is missing before this bracket.")
	}
	return "(" + r.list(list.Items) + ")"
}

func (r *rewriting) member(node *parser.IndexOperation) string {
	if node.Operation != parser.TokenKindDot {
		return r.unknown(node)
	}
	if name, ok := node.Index.(*parser.Ident); ok {
		return "tupleElement(" + r.expr(node.Object) + ", " + logdb.Quote(nameOf(name)) + ")"
	}
	sql := r.expr(node.Object)
	for number := range strings.SplitSeq(r.expr(node.Index), ".") { // the 1.2 of t.1.2 is read as one number
		sql = "tupleElement(" + sql + ", " + number + ")"
	}
	return sql
}

func (r *rewriting) binary(node *parser.BinaryOperation) string {
	switch operator := string(node.Operation); operator {
	case "AND", "OR", "||":
		var each []string
		for _, operand := range operands(node, node.Operation) {
			each = append(each, r.expr(operand))
		}
		return "(" + strings.Join(each, " "+operator+" ") + ")"
	case "=", "==", "!=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE", "REGEXP":
		return "(" + r.expr(node.LeftExpr) + " " + operator + " " + r.expr(node.RightExpr) + ")"
	case "IN", "NOT IN":
		return "(" + r.expr(node.LeftExpr) + when(node.HasNot, " NOT") + " " + operator + " " + r.set(node.RightExpr) + ")"
	case "::":
		return "CAST(" + r.expr(node.LeftExpr) + ", " + r.typeName(node.RightExpr) + ")"
	case "->":
		return "(" + r.parameters(node.LeftExpr) + ") -> " + r.expr(node.RightExpr)
	}
	return r.unknown(node)
}

// set is the right side of IN, where a name may be that of a subquery.
func (r *rewriting) set(node parser.Expr) string {
	if name, ok := bare(node).(*parser.Ident); ok {
		starred, _ := r.scope.subquery(nameOf(name))
		for _, reference := range starred {
			reference.whole = true
		}
	}
	return "(" + r.expr(bare(node)) + ")"
}

func (r *rewriting) parameters(node parser.Expr) string {
	names := []parser.Expr{node}
	if list, ok := node.(*parser.ParamExprList); ok {
		names = list.Items.Items
	}
	return joined(names, func(node parser.Expr) string {
		if name, ok := bare(node).(*parser.Ident); ok {
			return Name(nameOf(name))
		}
		return r.refuse(node, "Only names can stand before ->, as in arrayMap(x -> x * 2, list).")
	})
}

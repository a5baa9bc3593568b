package usersql

import (
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
)

func (r *rewriting) orderBy(by *parser.OrderByClause) string {
	if by == nil {
		return ""
	}
	sql := " ORDER BY " + joined(by.Items, r.orderKey)
	if by.Interpolate != nil {
		columns := joined(by.Interpolate.Items, func(item *parser.InterpolateItem) string { return r.expr(item.Column) + r.optional(" AS ", item.Expr) })
		sql += " INTERPOLATE" + when(columns != "", " ("+columns+")")
	}
	return sql
}

func (r *rewriting) orderKey(node parser.Expr) string {
	key, ok := node.(*parser.OrderExpr)
	if !ok {
		return r.unknown(node)
	}
	sql := "ALL"
	if !isAll(key.Expr) {
		sql = r.named(r.expr(key.Expr), key.Alias)
	}
	sql += when(key.Direction == parser.OrderDirectionDesc, " DESC")
	if fill := key.Fill; fill != nil {
		sql += " WITH FILL" + r.optional(" FROM ", fill.From) + r.optional(" TO ", fill.To) + r.optional(" STEP ", fill.Step) + r.optional(" STALENESS ", fill.Staleness)
	}
	return sql
}

func (r *rewriting) windows(clause *parser.WindowClause) string {
	if clause == nil {
		return ""
	}
	return " WINDOW " + joined(clause.Windows, func(window *parser.WindowDefinition) string {
		return r.over(window.Name) + " AS " + r.over(window.Expr)
	})
}

func (r *rewriting) over(node parser.Expr) string {
	if name, ok := node.(*parser.Ident); ok {
		return Name(nameOf(name))
	}
	window, ok := node.(*parser.WindowExpr)
	if !ok {
		return r.unknown(node)
	}
	var sql string
	if window.WindowName != nil {
		sql = r.over(window.WindowName)
	}
	if window.PartitionBy != nil {
		keys, ok := window.PartitionBy.Expr.(*parser.ColumnExprList)
		if !ok {
			return r.unknown(window)
		}
		sql += " PARTITION BY " + r.list(keys)
	}
	sql += r.orderBy(window.OrderBy)
	if frame := window.Frame; frame != nil {
		sql += either(frame.Type, " ROWS ", " RANGE ") + r.extent(frame.Extend)
	}
	return "(" + strings.TrimSpace(sql) + ")"
}

func (r *rewriting) extent(node parser.Expr) string {
	switch node := node.(type) {
	case *parser.BetweenClause:
		return "BETWEEN " + r.extent(node.Between) + " AND " + r.extent(node.And)
	case *parser.WindowFrameCurrentRow:
		return "CURRENT ROW"
	case *parser.WindowFrameUnbounded:
		return "UNBOUNDED" + either(node.Direction, " PRECEDING", " FOLLOWING")
	case *parser.WindowFrameNumber:
		return r.expr(node.Number) + either(node.Direction, " PRECEDING", " FOLLOWING")
	}
	return r.refuse(node, "A window's frame is bounded by a number, UNBOUNDED or CURRENT ROW. For a length of time, order by toUnixTimestamp(timestamp) and give seconds.")
}

// either is our own spelling of the one of two keywords that the user wrote.
func either(written, first, second string) string {
	if strings.EqualFold(written, strings.TrimSpace(first)) {
		return first
	}
	return second
}

package usersql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
)

// scope is what one SELECT can name.
type scope struct {
	outer *scope
	// named has each subquery that WITH names, and the tables whose columns it passes on.
	named map[string][]*reference
	items []*item
}

func (s *scope) item(name string) *item {
	for ; s != nil; s = s.outer {
		for _, item := range s.items {
			if item.name == name && name != "" {
				return item
			}
		}
	}
	return nil
}

func (s *scope) holds(it *item) bool { return slices.Contains(s.items, it) }

func (s *scope) subquery(name string) (starred []*reference, found bool) {
	for ; s != nil && !found; s = s.outer {
		starred, found = s.named[name]
	}
	return starred, found
}

type operand struct {
	operator string
	query    *parser.SelectQuery
}

func nextInSet(q *parser.SelectQuery) operand {
	for _, next := range []operand{{"UNION ALL", q.UnionAll}, {"UNION DISTINCT", q.UnionDistinct}, {"EXCEPT", q.Except}, {"INTERSECT", q.Intersect}} {
		if next.query != nil {
			return next
		}
	}
	return operand{}
}

// query prints a SELECT, or several with their set operators. It is exposed if each column that it gives counts,
// named or not. Otherwise starred are the tables whose columns a * passes on.
func (r *rewriting) query(q *parser.SelectQuery, exposed bool) (sql string, starred []*reference) {
	defer r.ascend()
	if !r.descend(q) {
		return "", nil
	}
	defer func(outer *scope) { r.scope = outer }(r.scope)
	r.scope = &scope{outer: r.scope, named: map[string][]*reference{}}
	next := nextInSet(q)
	exposed = exposed || next.query != nil
	switch {
	case q.Settings != nil:
		r.refuse(q.Settings, noSettings)
	case q.Format != nil:
		r.refuse(q.Format, "FORMAT is not allowed. Choose the format when you export the answer.")
	case q.InnerQuery != nil:
		sql, starred = r.query(q.InnerQuery, exposed)
		sql = "(" + sql + ")"
	default:
		sql, starred = r.single(q, exposed)
	}
	if next.query != nil {
		r.scope = &scope{outer: r.scope.outer, named: r.scope.named} // the first WITH serves them all
		rest, _ := r.query(next.query, true)
		sql += " " + next.operator + " " + rest
	}
	return sql, starred
}

func (r *rewriting) subquery(q *parser.SelectQuery) string {
	sql, _ := r.query(q, true)
	return "(" + sql + ")"
}

func (r *rewriting) single(q *parser.SelectQuery, exposed bool) (string, []*reference) {
	with := r.namedSubqueries(q.With)
	from := r.from(q.From)
	r.namedExpressions(q.With, with)
	// These depend on all the columns, or on their order.
	exposed = exposed || q.HasDistinct || q.GroupBy != nil || q.OrderBy != nil && byPosition(q.OrderBy.Items) || q.LimitBy != nil && byPosition(q.LimitBy.ByExpr.Items)
	list, starred := r.selectList(q.SelectItems, exposed)
	sql := "SELECT " + r.distinct(q) + list + from + r.where(q) + r.groupBy(q)
	if q.Having != nil {
		sql += " HAVING " + r.expr(q.Having.Expr)
	}
	sql += r.windows(q.Window) + r.orderBy(q.OrderBy)
	if q.LimitBy != nil {
		sql += r.limit(q.LimitBy.Limit) + " BY " + r.list(q.LimitBy.ByExpr)
	}
	if len(with) > 0 {
		sql = "WITH " + strings.Join(with, ", ") + " " + sql
	}
	return sql + r.limit(q.Limit), starred
}

// namedSubqueries leaves room for the named expressions, which must wait for FROM.
func (r *rewriting) namedSubqueries(with *parser.WithClause) []string {
	if with == nil {
		return nil
	}
	printed := make([]string, len(with.CTEs))
	for i, cte := range with.CTEs {
		body, isSubquery := cte.Alias.(*parser.SelectQuery)
		if name, ok := cte.Expr.(*parser.Ident); isSubquery && ok {
			sql, starred := r.query(body, false)
			printed[i], r.scope.named[nameOf(name)] = Name(nameOf(name))+" AS ("+sql+")", starred
		} else if isSubquery {
			r.refuse(cte, "Name a subquery with one word, as in WITH errors AS (SELECT ...), and name its columns inside it.")
		}
	}
	return printed
}

func (r *rewriting) namedExpressions(with *parser.WithClause, printed []string) {
	for i := range printed {
		if alias, ok := with.CTEs[i].Alias.(*parser.Ident); ok {
			printed[i] = r.named(r.expr(with.CTEs[i].Expr), alias)
		}
	}
}

func (r *rewriting) distinct(q *parser.SelectQuery) (sql string) {
	if q.HasDistinct {
		sql = "DISTINCT "
	}
	if q.DistinctOn != nil {
		sql = "DISTINCT ON (" + joined(q.DistinctOn.Idents, func(name *parser.NestedIdentifier) string { return r.expr(name) }) + ") "
	}
	if q.Top != nil {
		sql += "TOP " + r.expr(q.Top.Number) + when(q.Top.WithTies, " WITH TIES") + " "
	}
	return sql
}

func (r *rewriting) groupBy(q *parser.SelectQuery) string {
	by := q.GroupBy
	if q.WithTotal || by != nil && by.WithTotals {
		return r.refuse(q, "WITH TOTALS is not supported. WITH ROLLUP gives the totals as a row.")
	}
	if by == nil {
		return ""
	}
	sql := "ALL"
	switch keys := by.Expr.(type) {
	case *parser.ColumnExprList:
		sql = r.list(keys)
	case *parser.ParamExprList:
		if kind := strings.ToUpper(by.AggregateType); kind == "CUBE" || kind == "ROLLUP" {
			sql = kind + r.bracketed(keys)
		} else {
			sql = "GROUPING SETS " + r.bracketed(keys)
		}
	}
	return " GROUP BY " + sql + when(by.WithRollup, " WITH ROLLUP") + when(by.WithCube, " WITH CUBE")
}

func (r *rewriting) limit(limit *parser.LimitClause) string {
	if limit == nil {
		return ""
	}
	return r.optional(" LIMIT ", limit.Limit) + r.optional(" OFFSET ", limit.Offset)
}

func (r *rewriting) optional(keyword string, node parser.Expr) string {
	if node == nil {
		return ""
	}
	return keyword + r.expr(node)
}

// byPosition reports whether any key is a number or ALL.
func byPosition(keys []parser.Expr) (found bool) {
	for _, key := range keys {
		if order, ok := key.(*parser.OrderExpr); ok {
			key = order.Expr
		}
		_, isNumber := bare(key).(*parser.NumberLiteral)
		found = cmp.Or(found, isNumber, isAll(key))
	}
	return found
}

func isAll(key parser.Expr) bool {
	word, ok := key.(*parser.Ident)
	return ok && word.QuoteType != parser.BackTicks && strings.EqualFold(word.Name, "ALL")
}

func when(condition bool, sql string) string {
	if condition {
		return sql
	}
	return ""
}

func joined[T any](items []T, each func(T) string) string {
	printed := make([]string, len(items))
	for i, item := range items {
		printed[i] = each(item)
	}
	return strings.Join(printed, ", ")
}

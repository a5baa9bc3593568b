package usersql

import (
	"slices"
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
)

// item is a table or a subquery in a FROM.
type item struct {
	name string
	// aliased says that the name is not just the table's own.
	aliased bool
	// reference is nil for a subquery.
	reference *reference
	starred   []*reference
	// filterable says that a condition of the WHERE gives the same answer if it is applied before the joins.
	filterable bool
}

func (r *rewriting) from(from *parser.FromClause) string {
	if from == nil {
		return ""
	}
	sql := " FROM "
	for node := from.Expr; node != nil && r.err == nil; {
		join, ok := node.(*parser.JoinExpr)
		if !ok {
			join = &parser.JoinExpr{Left: node}
		}
		sql += r.join(join)
		node = join.Right
	}
	return sql
}

// join prints one link of the chain that the parser makes of a FROM.
func (r *rewriting) join(join *parser.JoinExpr) string {
	var words []string
	for _, modifier := range join.Modifiers {
		switch word := strings.ToUpper(modifier); word {
		case "GLOBAL", "LOCAL": // where the tables lie is not the user's concern
		case "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "ALL", "ANY", "SEMI", "ANTI", "ASOF", "ARRAY":
			words = append(words, word)
		default:
			return r.refuse(join, "%s JOIN is not supported.", word)
		}
	}
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
	}
	sql := when(len(r.scope.items) > 0, ", ")
	if len(words) > 0 {
		sql = " " + strings.Join(words, " ") + " "
	}
	if arrays, ok := join.Left.(*parser.ColumnExprList); ok {
		return sql + r.list(arrays)
	}
	if has("RIGHT", "FULL") || has("ANY") && !has("LEFT") {
		for _, earlier := range r.scope.items {
			earlier.filterable = false
		}
	}
	sql += r.item(join.Left, !has("LEFT", "RIGHT", "FULL", "ANY", "SEMI", "ANTI", "ASOF"))
	switch constraint := join.Constraints.(type) {
	case *parser.OnClause:
		if len(constraint.On.Items) > 1 {
			return r.refuse(constraint, "Join the conditions of an ON with AND, and a further table with CROSS JOIN.")
		}
		sql += " ON " + r.list(constraint.On)
	case *parser.UsingClause:
		sql += " USING (" + r.list(constraint.Using) + ")"
	}
	return sql
}

func (r *rewriting) item(node parser.Expr, filterable bool) (sql string) {
	table, ok := node.(*parser.JoinTableExpr)
	switch {
	case !ok:
		return r.unknown(node)
	case table.HasFinal || table.Table.HasFinal:
		return r.refuse(table, "FINAL is not supported, and a log table has no need of it.")
	case table.SampleRatio != nil:
		return r.refuse(table.SampleRatio, "SAMPLE is not supported. To take a tenth of the lines, write WHERE cityHash64(_id) %% 10 = 0.")
	}
	it := &item{filterable: filterable}
	node = table.Table.Expr
	if aliased, ok := node.(*parser.AliasExpr); ok {
		if alias, ok := aliased.Alias.(*parser.Ident); ok {
			node, it.name, it.aliased = aliased.Expr, nameOf(alias), true
		}
	}
	switch node := node.(type) {
	case *parser.SubQuery:
		sql, it.starred = r.query(node.Select, false)
		sql = "(" + sql + ")"
	case *parser.TableIdentifier:
		sql = r.table(node, it)
	case *parser.TableFunctionExpr:
		return r.refuse(node, "Table functions such as %.40s() are not allowed. Read one of your tables by its name.", parser.Format(node.Name))
	default:
		return r.unknown(node)
	}
	r.scope.items = append(r.scope.items, it)
	return sql + when(it.name != "", " AS "+Name(it.name))
}

func (r *rewriting) table(node *parser.TableIdentifier, it *item) string {
	name := nameOf(node.Table)
	if node.Database != nil { // there are no databases, but a table's name may have a dot
		name = nameOf(node.Database) + "." + name
	}
	if !it.aliased {
		it.name = name
	}
	if starred, found := r.scope.subquery(name); found {
		it.starred = starred
		return Name(name)
	}
	if len(r.references) == maxReferences {
		return r.refuse(node, "A statement may name tables at most %d times.", maxReferences)
	}
	ref := &reference{node: node, name: name, table: r.Table(name), times: AnyTime()}
	it.reference, it.starred, r.references = ref, []*reference{ref}, append(r.references, ref)
	return r.later(func() string { return "(" + r.read(ref) + ")" })
}

package usersql

import (
	"slices"
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
)

func isStar(ident *parser.Ident) bool {
	return ident.Name == "*" && ident.QuoteType != parser.BackTicks
}

func (r *rewriting) selectList(items []*parser.SelectItem, exposed bool) (sql string, starred []*reference) {
	return joined(items, func(item *parser.SelectItem) string {
		if star, of, ok := r.starOf(item.Expr); ok {
			starred = append(starred, of...)
			return r.star(item, star, of, exposed)
		}
		if len(item.Modifiers) > 0 {
			return r.refuse(item.Modifiers[0], "%s can only follow a *.", strings.ToUpper(item.Modifiers[0].Name.Name))
		}
		sql := r.expr(item.Expr)
		if _, isName := r.columnOf(bare(item.Expr)); item.Alias != nil || isName || r.err != nil {
			return r.named(sql, item.Alias)
		}
		// ClickHouse would name the column after the rewritten expression, which may hold a row filter.
		return sql + " AS " + Name(strings.ReplaceAll(parser.Format(item.Expr), "`", ""))
	}), starred
}

// starOf reports whether a node is * or table.*, and which tables' columns it stands for.
func (r *rewriting) starOf(node parser.Expr) (sql string, starred []*reference, ok bool) {
	switch node := node.(type) {
	case *parser.Ident:
		if isStar(node) {
			for _, item := range r.scope.items {
				starred = append(starred, item.starred...)
			}
			return "*", distinct(starred), true
		}
	case *parser.NestedIdentifier:
		if node.DotIdent != nil && isStar(node.DotIdent) {
			if item := r.scope.item(nameOf(node.Ident)); item != nil {
				return Name(item.name) + ".*", item.starred, true
			}
			return r.refuse(node, "There is no table %.60q in this FROM.", nameOf(node.Ident)), nil, true
		}
	}
	return "", nil, false
}

// distinct keeps subqueries that each join the last to itself from doubling the list.
func distinct(references []*reference) (each []*reference) {
	for _, reference := range references {
		if !slices.Contains(each, reference) {
			each = append(each, reference)
		}
	}
	return each
}

// star reads every column of its tables only if it is exposed. Otherwise those that are named somewhere are enough.
func (r *rewriting) star(item *parser.SelectItem, sql string, starred []*reference, exposed bool) string {
	if item.Alias != nil {
		return r.refuse(item, "A * cannot be given a name.")
	}
	if exposed || len(item.Modifiers) > 0 {
		for _, reference := range starred {
			reference.whole = true
		}
		sql += r.later(func() string {
			var extras []string
			for _, reference := range starred {
				extras = append(extras, r.extras(reference)...)
			}
			return when(len(extras) > 0, " EXCEPT ("+joined(extras, Name)+")")
		})
	}
	for _, modifier := range item.Modifiers {
		sql += " " + r.modifier(modifier)
	}
	return sql
}

func (r *rewriting) modifier(modifier *parser.FunctionExpr) string {
	switch kind := strings.ToUpper(modifier.Name.Name); kind {
	case "EXCEPT":
		return "EXCEPT (" + joined(modifier.Params.Items.Items, func(node parser.Expr) string {
			column, ok := r.columnOf(bare(node))
			if !ok {
				return r.refuse(node, "EXCEPT takes the names of columns, as in * EXCEPT (message).")
			}
			return Name(column.name)
		}) + ")"
	case "REPLACE":
		return "REPLACE " + r.bracketed(modifier.Params)
	default:
		return r.refuse(modifier, "%s is not supported. Call the function on each column.", kind)
	}
}

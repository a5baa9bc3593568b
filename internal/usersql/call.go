package usersql

import (
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/logdb"
)

func (r *rewriting) call(call *parser.FunctionExpr) string {
	if strings.EqualFold(call.Name.Name, searchFunction) {
		return r.test(call)
	}
	f, ok := r.functions.find(call.Name.Name)
	if !ok {
		return r.refuse(call, "The function %.60s is unknown, or is not allowed.%s", call.Name.Name, r.functions.hint(call.Name.Name))
	}
	r.volatile = r.volatile || f.kind == volatile
	if _, sql := r.clock(call); sql != "" {
		return sql
	}
	defer func(outer bool) { r.inCall = outer }(r.inCall)
	r.inCall = r.inCall || f.kind != aggregate
	first, second := call.Params.Items, call.Params.ColumnArgList
	sql := f.name + "(" + when(first.HasDistinct, "DISTINCT ") + r.argumentList(f, first.Items) + ")"
	if second != nil {
		sql += "(" + when(second.Distinct, "DISTINCT ") + joined(second.Items, r.expr) + ")"
	}
	return sql
}

// argumentList checks those that ClickHouse reads as the name of something.
func (r *rewriting) argumentList(f function, nodes []parser.Expr) string {
	printed := make([]string, len(nodes))
	for i, node := range nodes {
		word, isWord := bare(node).(*parser.Ident)
		switch first, last := i == 0, i == len(nodes)-1; {
		case isWord && isStar(word) && first && last && f.name == "count":
		case isWord && first && f.kind == takesUnit && unitOf(word.Name) != "":
			printed[i] = unitOf(word.Name)
		case first && f.kind == takesAggregate:
			printed[i] = r.aggregateName(node)
		case last && f.kind == takesType:
			printed[i] = r.typeLiteral(node)
		case f.name == "trim" || f.name == "substring":
			printed[i] = r.withKeywords(bare(node))
		default:
			printed[i] = r.expr(node)
		}
	}
	return strings.Join(printed, ", ")
}

// withKeywords prints the arguments of trim(BOTH ' ' FROM s) and substring(s FROM 2 FOR 3), which the parser makes operations of.
func (r *rewriting) withKeywords(node parser.Expr) string {
	switch node := node.(type) {
	case *parser.BinaryOperation:
		if node.Operation == "FROM" || node.Operation == "FOR" {
			return r.withKeywords(node.LeftExpr) + " " + string(node.Operation) + " " + r.expr(node.RightExpr)
		}
	case *parser.UnaryExpr:
		if node.Kind == "BOTH" || node.Kind == "LEADING" || node.Kind == "TRAILING" {
			return string(node.Kind) + " " + r.expr(node.Expr)
		}
	}
	return r.expr(node)
}

func (r *rewriting) aggregateName(node parser.Expr) string {
	if text, ok := bare(node).(*parser.StringLiteral); ok {
		name, parameters, has := strings.Cut(text.Literal, "(")
		if f, _ := r.functions.find(name); f.kind == aggregate && strings.Trim(parameters, "0123456789., )") == "" {
			return logdb.Quote(f.name + when(has, "("+parameters))
		}
	}
	return r.refuse(node, "This must be the name of an allowed aggregate function, in single quotes.")
}

func (r *rewriting) typeLiteral(node parser.Expr) string {
	if text, ok := bare(node).(*parser.StringLiteral); ok {
		return r.typeName(text)
	}
	return r.refuse(node, "This must be the name of a type, in single quotes.")
}

// typeName is a type as a string literal. Left out are those whose values ClickHouse would read from bytes of the user's making.
func (r *rewriting) typeName(node parser.Expr) string {
	const allowed = " Int8 Int16 Int32 Int64 Int128 Int256 UInt8 UInt16 UInt32 UInt64 UInt128 UInt256 Float32 Float64 Bool String FixedString" +
		" Decimal Decimal32 Decimal64 Decimal128 Date Date32 DateTime DateTime64 UUID IPv4 IPv6 Nullable LowCardinality Array Tuple Map" +
		" INT INTEGER BIGINT SMALLINT FLOAT DOUBLE REAL NUMERIC BOOLEAN TEXT VARCHAR CHAR TIMESTAMP "
	text := parser.Format(node)
	if literal, ok := node.(*parser.StringLiteral); ok {
		text = textOf(literal)
	}
	var name strings.Builder
	words := scan(text)
	for i, word := range words {
		at, next := strings.Index(strings.ToLower(allowed), " "+strings.ToLower(word.text)+" "), words.at(i+1).text
		isWord := isWordRune(rune(word.text[0]))
		switch {
		case isWord && next != "" && isWordRune(rune(next[0])): // a tuple's member
			name.WriteString(word.text + " ")
		case isWord && at >= 0:
			name.WriteString(allowed[at+1:][:len(word.text)])
		case strings.Trim(word.text, "0123456789(),") == "", word.isString() && isZone(word.text):
			name.WriteString(word.text)
		default:
			return r.refuse(node, "The type %.60s is unknown, or is not allowed.", word.text)
		}
	}
	return logdb.Quote(name.String())
}

func isZone(quoted string) bool {
	return strings.TrimFunc(strings.TrimSuffix(quoted[1:], "'"), func(r rune) bool { return isWordRune(r) || strings.ContainsRune("/+-", r) }) == ""
}

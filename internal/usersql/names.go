package usersql

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
)

// mark starts every name that a user gives. ClickHouse lets an alias stand in for a column or a function even inside
// a subquery, so unmarked, "WITH 'shop' AS domain" would change what a row filter tests.
const mark = "ǂ"

// Name is the identifier that stands for a user's name in SQL.
func Name(name string) string { return "`" + mark + escapeName(name) + "`" }

// Unmark turns the identifiers in a text from ClickHouse back into the user's names.
func Unmark(text string) string {
	if strings.Contains(text, "`"+mark) {
		text = regexp.MustCompile("`"+mark+"(?:[^`\\\\]|\\\\.)*`").ReplaceAllStringFunc(text, func(name string) string {
			return unescape(name[1:len(name)-1], '`')
		})
	}
	return strings.ReplaceAll(text, mark, "")
}

// Spell writes a name as a user must, in backticks if it needs them.
func Spell(name string) string {
	plain := !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool {
		return part == "" || token{text: part}.isNumber() || strings.TrimLeftFunc(part, isWordRune) != ""
	})
	if first, _, _ := strings.Cut(name, "."); plain && !strings.Contains(Reserved, " "+strings.ToUpper(first)+" ") {
		return name
	}
	return InBackticks(name)
}

// InBackticks is a name as a user may always write it, and must if it is an alias with a dot.
func InBackticks(name string) string {
	return "`" + strings.NewReplacer("`", "``", `\`, `\\`).Replace(name) + "`"
}

// Reserved are the words that would be read as anything but a name, each between spaces.
const Reserved = " NULL TRUE FALSE INF NAN ALL ALTER AND AS BETWEEN BY CASE CAST CREATE CROSS CUBE DESCRIBE DISTINCT DROP ELSE END EXCEPT EXPLAIN EXTRACT FORMAT FROM" +
	" GLOBAL GRANT GROUP HAVING ILIKE IN INNER INSERT INTERSECT INTERVAL INTO IS KILL LIKE LIMIT NOT OFFSET ON OPTIMIZE OR ORDER PREWHERE" +
	" RENAME ROLLUP SELECT SETTINGS SHOW THEN TOP TRUNCATE UNION USE USING WHEN WHERE WINDOW WITH "

func constantNamed(word string) string {
	switch word = strings.ToLower(word); word {
	case "null", "true", "false", "inf", "nan":
		return word
	}
	return ""
}

func escapeName(name string) string {
	var out strings.Builder
	for _, b := range []byte(name) {
		if b == '`' || b == '\\' || b < ' ' || b == 0x7F {
			fmt.Fprintf(&out, `\x%02X`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// unescape reads the inside of quotes as ClickHouse does, which keeps the backslash of an escape that it does not know, such as \d.
func unescape(text string, quote byte) string {
	const letters, meanings = "abefnrtv0", "\a\b\x1b\f\n\r\t\v\x00"
	var out strings.Builder
	for at := 0; at < len(text); at++ {
		if text[at] != '\\' && text[at] != quote || at+1 == len(text) {
			out.WriteByte(text[at])
			continue
		}
		at++
		if b := text[at]; strings.IndexByte(letters, b) >= 0 {
			out.WriteByte(meanings[strings.IndexByte(letters, b)])
		} else if code, err := strconv.ParseUint(text[at+1:min(at+3, len(text))], 16, 8); b == 'x' && err == nil {
			out.WriteByte(byte(code))
			at += 2
		} else if b < ' ' || strings.IndexByte("\\'\"`/=", b) >= 0 {
			out.WriteByte(b)
		} else if b != 'N' {
			out.Write([]byte{'\\', b})
		}
	}
	return out.String()
}

func nameOf(ident *parser.Ident) string {
	if ident.QuoteType == parser.BackTicks {
		return unescape(ident.Name, '`')
	}
	return ident.Name
}

func textOf(literal *parser.StringLiteral) string { return unescape(literal.Literal, '\'') }

// column is a mention of a column, or of anything else that an expression can name.
type column struct {
	// of is set if the name is qualified.
	of   *item
	name string
}

// columnOf reports whether a node is a name. In a.b, a is a table only if no table has a field of the whole name,
// or if the user gave a table that very alias.
func (r *rewriting) columnOf(node parser.Expr) (column, bool) {
	var parts []*parser.Ident
	switch node := node.(type) {
	case *parser.Ident:
		return column{name: nameOf(node)}, node.QuoteType == parser.BackTicks || !isStar(node) && constantNamed(node.Name) == ""
	case *parser.Path:
		parts = node.Fields
	case *parser.NestedIdentifier:
		if node.DotIdent == nil {
			return r.columnOf(node.Ident)
		}
		parts = []*parser.Ident{node.Ident, node.DotIdent}
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, isStar) {
		return column{}, false
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = nameOf(part)
	}
	whole, rest := strings.Join(names, "."), strings.Join(names[1:], ".")
	of := r.scope.item(names[0])
	isField := func() bool {
		return slices.ContainsFunc(r.references, func(ref *reference) bool { return ref.table.Has(whole) })
	}
	isAliasOfIt := of != nil && of.aliased && (of.reference == nil || of.reference.table.Has(rest))
	if of == nil || !isAliasOfIt && isField() {
		return column{name: whole}, true
	}
	return column{of, rest}, true
}

func (r *rewriting) mention(c column, at parser.Expr) string {
	if _, mentioned := r.mentions[c.name]; !mentioned {
		r.mentions[c.name] = int(at.Pos())
	}
	r.arguments[c.name] = r.arguments[c.name] || r.inCall
	return c.String()
}

func (c column) String() string {
	if c.of != nil {
		return Name(c.of.name) + "." + Name(c.name)
	}
	return Name(c.name)
}

// named gives an expression its alias, if it has one.
func (r *rewriting) named(sql string, alias *parser.Ident) string {
	if alias == nil {
		return sql
	}
	r.aliases[nameOf(alias)] = true
	return sql + " AS " + Name(nameOf(alias))
}

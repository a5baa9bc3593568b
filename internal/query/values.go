package query

import (
	"fmt"
	"math/big"
	"strconv"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// textOf is a source's value as the text that record.Value.String gives.
func textOf(source catalog.Source) string {
	switch source.Type {
	case models.StringColumn, models.LabelColumn, catalog.ArrayType:
		return source.SQL
	case models.TimeColumn:
		return fmt.Sprintf(`concat(replaceRegexpOne(replaceOne(toString(%s), ' ', 'T'), '\\.?0+$', ''), 'Z')`, source.SQL)
	case models.IPColumn:
		return fmt.Sprintf(`replaceRegexpOne(toString(%s), '^::ffff:(\\d+\\.)', '\\1')`, source.SQL)
	default:
		return "toString(" + source.SQL + ")"
	}
}

func present(source catalog.Source) string {
	if source.Core != "" {
		return presentIfCore(source)
	}
	return source.SQL + " IS NOT NULL"
}

// presentIfCore keeps an empty core column, which counts as missing, from passing a test that empty text would.
func presentIfCore(source catalog.Source) string {
	if source.Core != "" && (source.Type == models.StringColumn || source.Type == models.LabelColumn) {
		return source.SQL + " != ''"
	}
	return always
}

// integerIn is the integer that a text spells, else NULL. 128 bits hold both signed and unsigned 64.
func integerIn(text string) string {
	return fmt.Sprintf(`if(match(%[1]s, '^[-+]?\\d{1,38}$'), toInt128OrNull(%[1]s), NULL)`, text)
}

// floatIn is the number that a text spells, else NULL. ClickHouse alone would also read "inf", "nan" and ".".
func floatIn(text string) string {
	return fmt.Sprintf(`if(match(%[1]s, '^[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?$'), toFloat64OrNull(%[1]s), NULL)`, text)
}

// numberLiteral is SQL for the number that a user's text spells, exactly if it is an integer.
func numberLiteral(text string) (string, bool) {
	if integer, ok := new(big.Int).SetString(text, 10); ok && len(text) <= 38 {
		if integer.IsInt64() {
			return integer.String(), true
		}
		return "toInt128('" + integer.String() + "')", true
	}
	if length, _ := record.ScanNumber(text); length == 0 || length != len(text) {
		return "", false
	}
	number, err := strconv.ParseFloat(text, 64)
	return strconv.FormatFloat(number, 'e', -1, 64), err == nil
}

// asKind is a source's value where it has that kind, else NULL. It is empty if it never has.
func asKind(source catalog.Source, kind record.Kind) string {
	if source.Type == models.IntColumn {
		switch kind {
		case record.Number:
			return fmt.Sprintf("if(abs(%[1]s) <= %d, toFloat64(%[1]s), NULL)", source.SQL, record.MaxExact)
		case record.BigInt:
			return fmt.Sprintf("if(abs(%[1]s) > %d, accurateCastOrNull(%[1]s, 'Int64'), NULL)", source.SQL, record.MaxExact)
		}
	}
	switch {
	case kindOf(source.Type) != kind:
		return ""
	case kind == record.String:
		return textOf(source)
	default:
		return source.SQL
	}
}

func kindOf(of models.ColumnType) record.Kind {
	if of == catalog.ArrayType {
		return record.Array
	}
	return catalog.KindOf(of)
}

// nullOf is a NULL that can stand in a column of that kind.
func nullOf(kind record.Kind) string {
	return "CAST(NULL, 'Nullable(" + [record.KindCount]string{"String", "Float64", "Int64", "Bool", "String"}[kind] + ")')"
}

// cell receives a value of one kind, or NULL, from a result.
type cell struct {
	kind    record.Kind
	text    nullText
	number  *float64
	integer *int64
	boolean *bool
}

// nullText takes both a String and a Nullable(String).
type nullText struct {
	text  string
	valid bool
}

func (n *nullText) Scan(value any) error {
	n.text, n.valid = value.(string)
	return nil
}

func (c *cell) target() any {
	return [record.KindCount]any{&c.text, &c.number, &c.integer, &c.boolean, &c.text}[c.kind]
}

func (c *cell) value() (record.Value, bool) {
	switch {
	case c.text.valid:
		return record.Value{Kind: c.kind, Text: c.text.text}, true
	case c.number != nil:
		return record.Value{Kind: record.Number, Number: *c.number}, true
	case c.integer != nil:
		return record.Integer(*c.integer), true
	case c.boolean != nil:
		return record.Value{Kind: record.Bool, Bool: *c.boolean}, true
	}
	return record.Value{}, false
}

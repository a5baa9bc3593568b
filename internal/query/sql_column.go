package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/internal/usersql"
	"github.com/logbay/logbay/models"
)

// sqlColumn is a field's values as one type, which they need not be as they are stored.
type sqlColumn struct {
	field syntax.Field
	as    models.ColumnType
	// plain rules out LowCardinality. It is quicker to group by, but some functions, such as JSONExtract, refuse it.
	plain bool
}

// typedName reads str.name, num.name, int.name and bool.name.
func typedName(name string) (field syntax.Field, as models.ColumnType, ok bool) {
	prefix, rest, _ := strings.Cut(name, ".")
	field = syntax.Field{Scope: syntax.Named, Name: rest}
	switch prefix {
	case "str":
		field.Type, as = syntax.Str, models.StringColumn
	case "num":
		field.Type, as = syntax.Num, models.FloatColumn
	case "int":
		field.Type, as = syntax.Num, models.IntColumn
	case "bool":
		field.Type, as = syntax.Bool, models.BoolColumn
	}
	return field, as, as != "" && rest != ""
}

// column gives a plain name its declared type, else the one type that its values have had, else text.
func (t *SQLTable) column(name string) (column sqlColumn, err error) {
	types := t.typesOf(name)
	if field, as, typed := typedName(name); typed && len(types) == 0 {
		if column = (sqlColumn{field: field, as: as}); as == models.FloatColumn {
			column.as, err = t.numberType(field.Name)
		}
		return column, err
	}
	column = sqlColumn{field: syntax.Field{Scope: syntax.Named, Name: name}, as: models.StringColumn}
	if catalog.IsCore(name) || name == record.Table {
		return sqlColumn{field: column.field}, nil
	}
	if declared, ok := t.Target.Table.Current().Declared(name); ok && len(types) > 1 && slices.Contains(types, catalog.TypeName(declared.Type)) {
		if types = []string{catalog.TypeName(declared.Type)}; catalog.KindOf(declared.Type) != record.String {
			t.warn("%s is declared as %s, and is NULL in the lines where it is not one. %s has those that are text.", usersql.Spell(name), declared.Type, usersql.Spell("str."+name))
		}
	}
	switch strings.Join(types, " ") {
	case record.Number.TypeName():
		column.as, err = t.numberType(name)
	case record.Bool.TypeName():
		column.as = models.BoolColumn
	case record.Array.TypeName():
		column.as = catalog.ArrayType
	case string(models.TimeColumn):
		column.as = models.TimeColumn
	default:
		if slices.Contains(types, record.Number.TypeName()) && !slices.Contains(t.Mixed, name) {
			t.Mixed = append(t.Mixed, name)
		}
	}
	return column, err
}

func (t *SQLTable) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(t.Warnings, warning) {
		t.Warnings = append(t.Warnings, warning)
	}
}

// in is the column's value in one branch, of the same type in each.
func (c sqlColumn) in(b branch) string {
	if c.as == "" {
		return coreValue(b, c.field.Name)
	}
	var values []string
	for _, source := range b.sources(c.field) {
		if value := c.from(source); value != "" {
			values = append(values, value)
		}
	}
	if c.as == catalog.ArrayType {
		return "JSONExtract(CAST(ifNull(" + coalesce(values, record.Array) + ", '[]'), 'String'), 'Array(String)')"
	}
	value, typeName := "CAST(NULL, "+logdb.Quote(logdb.Type(c.as, true))+")", logdb.Quote(logdb.Type(c.as, false))
	switch {
	case len(values) == 0:
		return value
	case len(b.guard) == 0 && (!c.plain || c.as != models.StringColumn):
		return coalesce(values, 0)
	}
	if value = "CAST(" + coalesce(values, 0) + ", " + logdb.Quote(logdb.Type(c.as, true)) + ")"; len(b.guard) == 0 {
		return value
	}
	// A hidden value is still there under its NULL, where assumeNotNull would find it, and the values of hidden lines are
	// still in the dictionary of a LowCardinality column, on all of which functions run. This copy has neither.
	return fmt.Sprintf("if(isNull(%[1]s), NULL, ifNull(%[1]s, defaultValueOfTypeName(%s)))", value, typeName)
}

func coreValue(b branch, name string) string {
	switch {
	case name == record.Timestamp || name == record.ID:
		return name
	case len(b.guard) > 0:
		return "CAST(" + b.core(name) + ", 'String')"
	}
	return b.core(name)
}

// from converts a source's values. It is empty if none of them belongs in the column.
func (c sqlColumn) from(source catalog.Source) string {
	isText := source.Type == models.StringColumn || source.Type == models.LabelColumn
	switch {
	case source.Type == c.as:
		return source.SQL
	case c.as == models.StringColumn && (source.Type != catalog.ArrayType || c.field.Type == syntax.AnyType):
		return textOf(source)
	case c.as == models.FloatColumn && source.Type == models.IntColumn:
		return "toFloat64(" + source.SQL + ")"
	case c.as == models.IntColumn && source.Type == models.FloatColumn:
		return "accurateCastOrNull(" + source.SQL + ", 'Int64')"
	case c.as == models.TimeColumn && isText: // from before it was declared
		return "parseDateTime64BestEffortOrNull(CAST(" + source.SQL + ", 'Nullable(String)'), 9, 'UTC')"
	}
	return ""
}

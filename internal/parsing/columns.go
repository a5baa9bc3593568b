package parsing

import (
	"math"
	"net/netip"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const maxProposedColumns = 24

// proposeColumns declares the fields that at least half of the lines have, and always with one type.
func proposeColumns(rows []record.Row) []models.Column {
	var names []string
	values := map[string][]record.Value{}
	for _, row := range rows {
		for _, field := range row.Fields {
			if values[field.Name] == nil {
				names = append(names, field.Name)
			}
			values[field.Name] = append(values[field.Name], field.Value)
		}
	}
	columns := []models.Column{}
	for _, name := range names {
		if 2*len(values[name]) < len(rows) || name == pipeline.ErrorField || strings.HasPrefix(name, "original.") {
			continue
		}
		if columnType := typeOfAll(values[name]); columnType != "" && len(columns) < maxProposedColumns {
			columns = append(columns, models.Column{Name: name, Type: columnType})
		}
	}
	return columns
}

// typeOfAll is empty for values that no one column holds.
func typeOfAll(values []record.Value) models.ColumnType {
	types, texts := map[models.ColumnType]bool{}, map[string]bool{}
	for _, value := range values {
		types[typeOf(value)], texts[value.String()] = true, true
	}
	only := func(allowed ...models.ColumnType) bool {
		for found := range types {
			if !slices.Contains(allowed, found) {
				return false
			}
		}
		return true
	}
	switch isText := only(models.StringColumn, models.IPColumn); {
	case len(types) == 1 && !types[models.StringColumn]:
		return typeOf(values[0])
	case only(models.IntColumn, models.FloatColumn):
		return models.FloatColumn
	case isText && 5*len(texts) <= len(values):
		return models.LabelColumn
	case isText:
		return models.StringColumn
	case !types[""] && !slices.ContainsFunc(values, func(value record.Value) bool { return value.Kind != record.String }):
		return models.StringColumn
	}
	return ""
}

func typeOf(value record.Value) models.ColumnType {
	if number, ok := record.ParseNumber(value.Text); ok && value.Untyped {
		value = number
	}
	switch _, notAddress := netip.ParseAddr(value.Text); {
	case value.Kind == record.Array:
		return ""
	case value.Kind == record.Bool:
		return models.BoolColumn
	case value.Kind == record.Number && (value.Number != math.Trunc(value.Number) || math.Abs(value.Number) > record.MaxExact):
		return models.FloatColumn
	case value.Kind != record.String:
		return models.IntColumn
	case notAddress == nil:
		return models.IPColumn
	}
	return models.StringColumn
}

// proposeOrder puts the domain first where there are several, as most searches then name one. Otherwise the tuned order is best.
func proposeOrder(rows []record.Row) []string {
	if slices.ContainsFunc(rows, func(row record.Row) bool { return row.Domain != rows[0].Domain }) {
		return []string{record.Domain, record.Timestamp}
	}
	return []string{record.Timestamp}
}

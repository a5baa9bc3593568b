package decode

import (
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Typed returns text without a type as the number or boolean that a declared column would take it for.
func Typed(value record.Value, column models.ColumnType) record.Value {
	if !value.Untyped {
		return value
	}
	trimmed := strings.TrimSpace(value.Text)
	switch column {
	case models.IntColumn, models.FloatColumn:
		if number, ok := record.ParseNumber(trimmed); ok {
			return number
		}
	case models.BoolColumn:
		if word := strings.ToLower(trimmed); word == "true" || word == "false" {
			return record.Value{Kind: record.Bool, Bool: word == "true"}
		}
	}
	return value
}

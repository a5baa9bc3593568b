package catalog

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// ClassColumn holds the domain of a line that has its own retention, and is else empty.
// It is part of the partition key, so that such lines can be dropped apart from the rest.
const ClassColumn = "_class"

// columnPrefix starts the name of each declared or promoted column, and of no other.
const columnPrefix = "f_"

// Generation is one physical table.
type Generation struct {
	models.Generation
	// Columns are the declared columns, then the promoted ones.
	Columns []Column
}

// Column is a physical column that holds a custom field. It is NULL where the line lacks the field.
type Column struct {
	// Name is safe in SQL as it is. Equal names mean equal columns, in any generation.
	Name     string
	Field    string
	Type     models.ColumnType
	Promoted bool
}

func newGeneration(stored models.Generation) *Generation {
	g := &Generation{Generation: stored}
	for _, declared := range stored.Schema.Columns {
		g.Columns = append(g.Columns, newColumn(declared, false))
	}
	for _, promoted := range stored.Promoted {
		g.Columns = append(g.Columns, newColumn(promoted, true))
	}
	return g
}

func newColumn(of models.Column, promoted bool) Column {
	hash := xxhash.Sum64String(fmt.Sprint(of.Type, promoted, " ", of.Name))
	return Column{Name: fmt.Sprintf("%s%s_%010x", columnPrefix, slug(of.Name), hash>>24), Field: of.Name, Type: of.Type, Promoted: promoted}
}

// slug keeps enough of a user's name for an operator to recognise it, and nothing that needs escaping.
func slug(name string) string {
	safe := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	return safe[:min(len(safe), 32)]
}

// Declared returns the column that the owner declared for a field.
func (g *Generation) Declared(field string) (Column, bool) {
	for _, column := range g.Columns {
		if column.Field == field && !column.Promoted {
			return column, true
		}
	}
	return Column{}, false
}

// PromotedColumn returns the column that holds a field's values of one kind in place of their map.
func (g *Generation) PromotedColumn(field string, kind record.Kind) (Column, bool) {
	for _, column := range g.Columns {
		if column.Field == field && column.Promoted && KindOf(column.Type) == kind {
			return column, true
		}
	}
	return Column{}, false
}

// KindOf is the kind of value that a column of some type gives back.
func KindOf(of models.ColumnType) record.Kind {
	switch of {
	case models.FloatColumn:
		return record.Number
	case models.IntColumn:
		return record.BigInt
	case models.BoolColumn:
		return record.Bool
	default:
		return record.String
	}
}

// Map is a column that holds custom fields of one kind by name.
type Map struct {
	Name string
	Kind record.Kind
	Type models.ColumnType
}

// Maps lists the map columns, which every generation has, by the kind that they hold.
func Maps() []Map {
	return []Map{
		record.String: {"_strings", record.String, models.StringColumn},
		record.Number: {"_numbers", record.Number, models.FloatColumn},
		record.BigInt: {"_integers", record.BigInt, models.IntColumn},
		record.Bool:   {"_booleans", record.Bool, models.BoolColumn},
		record.Array:  {"_arrays", record.Array, models.StringColumn},
	}
}

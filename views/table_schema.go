package views

import (
	"cmp"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// TableSchema is the page of a table's columns, order and indexes.
type TableSchema struct {
	Table       tables.Table
	Generations []tables.Generation
	// Draft is what the form holds: the table's schema, until the form has been sent.
	Draft models.Schema
	// Plan is set while a change waits for a yes, and DDL is what it would run.
	Plan *tables.Plan
	DDL  string
	// Saved says that a generation has just begun.
	Saved bool
	Form  Form
}

// SchemaURL is the address of a table's schema page.
func SchemaURL(table string) string { return TableURL(table) + "/schema" }

// moment writes a time to the minute.
func moment(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04") }

func betweenMoments(from, to time.Time) string {
	if moment(from) == moment(to) {
		return moment(from)
	}
	return moment(from) + " – " + moment(to)
}

func columnList(columns []models.Column) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name + " (" + string(column.Type) + ")"
	}
	return cmp.Or(strings.Join(names, ", "), "None")
}

func indexList(indexes []models.Index) string {
	names := make([]string, len(indexes))
	for i, index := range indexes {
		names[i] = string(index.Type) + " on " + index.Column
	}
	return cmp.Or(strings.Join(names, ", "), "Built-in only")
}

package views

import (
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// ExampleTableName stands in the preview until a name is typed.
const ExampleTableName = "my_table"

// NewTable is the form for a new table.
type NewTable struct {
	// Teams are those that the table could belong to.
	Teams   []string
	Request tables.Request
	Form    Form
	// DDL is what Request would run, unless there is a PreviewError.
	DDL, PreviewError string
}

// choice is an option of a select, and what it is good for.
type choice struct{ value, purpose string }

// rowList is a part of the form that holds any number of rows, each a name and a type.
type rowList struct {
	key, legend, hint    string
	nameInput, typeInput string
	noun, placeholder    string
	types                []choice
	rows                 []namedType
}

type namedType struct{ name, kind string }

func columnRows(columns []models.Column) rowList {
	list := rowList{
		key: "columns", legend: "Typed columns", nameInput: "column_name", typeInput: "column_type", noun: "Column", placeholder: "http.status",
		hint: "Fields in frequent use become columns by themselves. Declare one to fix its type, or to sort or index by it.",
		types: []choice{
			{string(models.StringColumn), "any text"},
			{string(models.LabelColumn), "text with few distinct values"},
			{string(models.IntColumn), "whole numbers"},
			{string(models.FloatColumn), "numbers with a fraction"},
			{string(models.BoolColumn), "true or false"},
			{string(models.TimeColumn), "a date and time"},
			{string(models.IPColumn), "IPv4 or IPv6 addresses"},
		},
	}
	for _, column := range columns {
		list.rows = append(list.rows, namedType{column.Name, string(column.Type)})
	}
	return list
}

func indexRows(indexes []models.Index) rowList {
	list := rowList{
		key: "indexes", legend: "Skip indexes", nameInput: "index_column", typeInput: "index_type", noun: "Index", placeholder: "host",
		hint: "They let a search skip blocks that cannot match. The words of messages are indexed already.",
		types: []choice{
			{string(models.TokenBFIndex), "whole words and ids; small"},
			{string(models.TextIndex), "whole words; fastest, but larger"},
			{string(models.NgramBFIndex), "parts of words"},
			{string(models.BloomIndex), "exact values, many distinct"},
			{string(models.SetIndex), "exact values, few distinct"},
			{string(models.MinMaxIndex), "ranges of numbers or times"},
		},
	}
	for _, index := range indexes {
		list.rows = append(list.rows, namedType{index.Column, string(index.Type)})
	}
	return list
}

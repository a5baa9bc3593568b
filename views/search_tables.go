package views

import (
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
)

// several reports whether tables are searched as one, so that each row names its own.
func (s Search) several() bool { return s.Request.Table == "" }

func (s Search) allTables() bool {
	return s.several() && slices.Contains(s.Request.Tables, search.AllTables)
}

func (s Search) reads(table string) bool {
	if s.several() {
		return s.allTables() || slices.Contains(s.Request.Tables, table)
	}
	return table == s.Request.Table
}

// tablesLabel names what is searched.
func (s Search) tablesLabel() string {
	switch names := s.Request.Tables; {
	case !s.several():
		return s.Request.Table
	case s.allTables():
		return "All tables"
	case len(names) > 3:
		return strconv.Itoa(len(names)) + " tables"
	default:
		return strings.Join(names, ", ")
	}
}

// table is nil where there are several.
func (s Search) table() *tables.Table {
	if s.several() {
		return nil
	}
	if i := slices.IndexFunc(s.Tables, func(table tables.Table) bool { return table.Name == s.Request.Table }); i >= 0 && s.Request.As == "" {
		return &s.Tables[i]
	}
	return &tables.Table{Name: s.Request.Table}
}

// otherTableURL keeps the query and the range. Domains and grants belong to one table.
func (s Search) otherTableURL(table string) string {
	s.Request.Table = table
	return s.with("domain", "", "view_as", "")
}

func (s Search) allTablesURL() string {
	s.Request.Table = ""
	return s.with("domain", "", "view_as", "", "table", search.AllTables)
}

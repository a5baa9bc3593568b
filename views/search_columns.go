package views

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// mostColumns is far more than a screen has room for, and bounds what an address can make a page cost.
const mostColumns = 50

func defaultColumns() []string {
	return []string{record.Level, record.Domain, record.Host, record.Message}
}

// canBeColumn is false for the time and the table, which have places of their own.
func canBeColumn(name string) bool {
	return name != "" && name != record.Timestamp && name != record.Table
}

// columns are the fields that are shown after the time, in order.
func (s Search) columns() []string {
	var names []string
	for _, name := range s.Options["column"] {
		if canBeColumn(name) && !slices.Contains(names, name) && len(names) < mostColumns {
			names = append(names, name)
		}
	}
	if names == nil {
		return defaultColumns()
	}
	return names
}

// ColumnsWith is the column parameter after a field has been added or removed.
// A new column goes before a final message, which takes whatever width is left.
func (s Search) ColumnsWith(name string, shown bool) []string {
	names := s.columns()
	switch at, last := slices.Index(names, name), len(names)-1; {
	case at >= 0 && !shown:
		names = slices.Delete(names, at, at+1)
	case at < 0 && shown && names[last] == record.Message:
		names = slices.Insert(names, last, name)
	case at < 0 && shown:
		names = append(names, name)
	}
	return columnParameter(names)
}

func columnParameter(names []string) []string {
	if slices.Equal(names, defaultColumns()) {
		return nil
	}
	return names
}

// withColumn is the address of this view with a column added or removed.
func (s Search) withColumn(name string, shown bool) string {
	return s.withAll("column", s.ColumnsWith(name, shown))
}

// withColumnMoved is empty if the column is already at that end.
func (s Search) withColumnMoved(at, step int) string {
	names := s.columns()
	if at+step < 0 || at+step >= len(names) {
		return ""
	}
	names[at], names[at+step] = names[at+step], names[at]
	return s.withAll("column", columnParameter(names))
}

// columnClass is the name of a core column. No other name is safe as a class.
func columnClass(name string) string {
	if slices.Contains(defaultColumns(), name) {
		return name
	}
	return "custom"
}

func columnTitle(name string) string {
	if slices.Contains(defaultColumns(), name) {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return shortName(name)
}

func (s Search) compact() bool { return s.Options.Get("wrap") == "false" }

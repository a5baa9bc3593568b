package querylog

import (
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// OnlyOf is the search for the entries of the queries that read one table and no other.
func OnlyOf(tableID int64) string {
	return syntax.Print(syntax.HavingText(syntax.Field{Scope: syntax.Named, Name: tableIDs}, mark(tableID)))
}

// Sum is one group of an aggregation of the log.
type Sum search.Group

// Text is the group's value of a field, or empty.
func (s Sum) Text(field string) string {
	if value := s.By[field]; value != nil {
		return value.String()
	}
	return ""
}

// Number is one of the group's metrics, or 0.
func (s Sum) Number(metric int) float64 {
	if value := s.Values[metric]; value != nil {
		return *value
	}
	return 0
}

package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/usersql"
)

// sqlTables are the log tables of a statement that has been rewritten.
type sqlTables []*query.SQLTable

func (tables sqlTables) warnings(r *reading) []string {
	warnings, span := []string{}, r.criteria.Range
	// now() is in whole seconds, and nothing has been logged in the future.
	reachesOut := func(asked catalog.Range) bool {
		all := catalog.AllTime()
		return !asked.Empty() && (asked.Within(span).Empty() || asked.From != all.From && asked.From < span.From-int64(time.Second) ||
			asked.To != all.To && min(asked.To, r.criteria.Now.UnixNano()) > span.To+int64(time.Minute))
	}
	if slices.ContainsFunc(tables, func(table *query.SQLTable) bool { return slices.ContainsFunc(table.Asked, reachesOut) }) {
		warnings = append(warnings, fmt.Sprintf("The statement asks for times outside the range, but only lines from %s to %s were read. Widen the range.",
			r.inZone(span.From).Format(time.RFC3339), r.inZone(span.To).Format(time.RFC3339)))
	}
	for _, table := range tables {
		warnings = append(warnings, table.Warnings...)
	}
	return warnings[:min(len(warnings), maxWarnings)]
}

// advise adds the cure to a mistake that the tables' fields explain.
func (tables sqlTables) advise(r *reading, err error) error {
	if !fault.Is(err, fault.Invalid) {
		return err
	}
	advised := *fault.From(err)
	if unknown, ok := errors.AsType[*usersql.UnknownName](err); ok {
		if meant := (&speller{reading: r}).meant(unknown.Name); meant != "" && meant != unknown.Name {
			advised.Message += " Did you mean " + usersql.Spell(meant) + "?"
		} else if meant == "" && len(tables) > 0 {
			advised.Message += fmt.Sprintf(" For a field that may not have been logged yet, give its type, as in %.100s.", usersql.Spell("str."+unknown.Name))
		}
		return &advised
	}
	for _, table := range tables {
		if len(table.Mixed) > 0 && strings.Contains(advised.Message, "String") {
			advised.Message += fmt.Sprintf(" %s is text here, because not all of its values are numbers; %s has those that are.",
				usersql.Spell(table.Mixed[0]), usersql.Spell("num."+table.Mixed[0]))
			break
		}
	}
	return &advised
}

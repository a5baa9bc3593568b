package search

import (
	"cmp"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// criteria reads the scope's texts. A line's _id is its arrival time, so arrival is a range of both.
func (scope Scope) criteria(now time.Time) (criteria query.Criteria, arrival catalog.Range, err error) {
	criteria.Now = now
	for _, domain := range scope.Domains {
		if domain != "" { // a form sends an empty one for "all"
			criteria.Domains = append(criteria.Domains, domain)
		}
	}
	if criteria.Zone, err = record.ParseZone(scope.Zone); err != nil {
		return criteria, arrival, err
	}
	if criteria.Filter, err = syntax.Parse(scope.Query); err != nil {
		return criteria, arrival, err
	}
	if scope.Lateness != "" {
		var ok bool
		if criteria.Lateness, ok = query.ParseDuration(scope.Lateness); !ok || criteria.Lateness == 0 {
			return criteria, arrival, fault.InField("lateness", "The lateness %.40q is not a length of time such as 30s or 15m.", scope.Lateness)
		}
	}
	instant := func(parameter, meaning, text string, usual int64) int64 {
		if text == "" {
			return usual
		}
		at, ok := query.ParseInstant(text, criteria.Zone, now)
		if !ok && err == nil {
			err = fault.InField(parameter, "%s, %q, is not a time. %s", meaning, text, query.TimeForms)
		}
		return at
	}
	criteria.Range.To = instant("to", "The end of the range", scope.To, now.UnixNano())
	criteria.Range.From = instant("from", "The start of the range", scope.From, max(0, criteria.Range.To-int64(time.Hour)))
	arrival.From = instant("arrived_from", "The earliest arrival", scope.ArrivedFrom, catalog.AllTime().From)
	arrival.To = instant("arrived_to", "The end of the arrivals", scope.ArrivedTo, catalog.AllTime().To)
	switch {
	case err != nil:
	case criteria.Range.From > criteria.Range.To:
		err = fault.InField("from", "The range ends before it starts. Swap from and to.")
	case arrival.From > arrival.To:
		err = fault.InField("arrived_from", "The arrivals end before they start. Swap arrived_from and arrived_to.")
	}
	return criteria, arrival, err
}

// anyTime is the scope with no default range.
func (scope Scope) anyTime() Scope {
	// No line lies over a day ahead.
	scope.From, scope.To = cmp.Or(scope.From, "0"), cmp.Or(scope.To, "now+2d")
	return scope
}

// ByArrival reports whether the scope is narrowed by when lines arrived.
func (scope Scope) ByArrival() bool { return scope.ArrivedFrom+scope.ArrivedTo+scope.Lateness != "" }

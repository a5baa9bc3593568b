package alerting

import (
	"net/url"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// scope holds the lines of a query in the windows that end from first to last. Values and links are both made from it, so they agree.
func (p *plan) scope(query string, first, last int64) search.Scope {
	scope := search.Scope{Table: p.Table, Query: query, ArrivedTo: instant(last + p.delay)}
	switch start := first - p.window; {
	case p.predates(last):
		scope.From, scope.To, scope.ArrivedTo = instant(start), instant(last), ""
	case p.Time == byEvent:
		scope.From, scope.To = instant(start), instant(last)
	default:
		// A sender's clock may be up to a day ahead. If none is, the page's histogram need not reach so far.
		scope.From, scope.To = instant(start-p.lateness), instant(max(last, min(last+int64(day/time.Second), p.table.newest)+1))
		scope.ArrivedFrom, scope.Lateness = instant(start), p.Lateness
	}
	return scope
}

// predates reports that a window ended before its table was made. Nothing can have arrived in it, so it
// holds the lines of its time that were loaded later, and a new table has a past to be compared with.
func (p *plan) predates(end int64) bool { return end <= p.table.since }

// spansBirth reports that a window's table was made during it, so that lines could arrive in only a part of it.
func (p *plan) spansBirth(end int64) bool { return p.predates(end-p.window+1) && !p.predates(end) }

func instant(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

// linesPath is the search page for the lines of one group in one window.
func (p *plan) linesPath(by []string, end int64) string {
	query := p.Query
	for i, value := range by {
		query = syntax.Refine(query, syntax.Print(syntax.HavingText(p.fields[i], value)))
	}
	scope := p.scope(query, end, end)
	parameters := url.Values{}
	for name, value := range map[string]string{
		"q": scope.Query, "from": scope.From, "to": scope.To, "arrived_from": scope.ArrivedFrom, "arrived_to": scope.ArrivedTo, "lateness": scope.Lateness,
	} {
		if value != "" {
			parameters.Set(name, value)
		}
	}
	if p.metric.Field.Name != "" {
		parameters.Set("metric", p.Metric)
	}
	// A query may hold colons, and times read better with them.
	return "/tables/" + url.PathEscape(p.Table) + "/search?" + strings.ReplaceAll(parameters.Encode(), "%3A", ":")
}

package views

import (
	"cmp"
	"net/url"
	"strconv"
	"time"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/governance"
	"github.com/logbay/logbay/models"
)

// The addresses of the pages about queries.
const (
	QueriesURL     = "/queries"
	QueryBlocksURL = QueriesURL + "/blocked"
	QueryLimitsURL = QueriesURL + "/limits"
)

// queryLogURL searches the query log, for one fingerprint if that is given.
func queryLogURL(fingerprint, from string) string {
	values := url.Values{"from": {from}, "column": {"user", "table", "outcome", "elapsed_ms", "message"}}
	if fingerprint != "" {
		values.Set("q", "fingerprint="+fingerprint)
	}
	return SearchURL(models.QueryLogTable) + "?" + values.Encode()
}

func blockFormURL(fingerprint, message string) string {
	return QueryBlocksURL + "?" + url.Values{"fingerprint": {fingerprint}, "message": {message}}.Encode()
}

func limitFormURL(l governance.Limit) string {
	values := url.Values{"scope": {string(l.Scope)}, "name": {l.Name}, "longest_range": {l.LongestRange}, "run_time": {l.RunTime}}
	for name, number := range map[string]int64{"queries_per_second": l.PerSecond, "concurrent_queries": l.Concurrent, "rows_scanned": l.RowsScanned} {
		if number > 0 {
			values.Set(name, strconv.FormatInt(number, 10))
		}
	}
	for name, size := range map[string]cost.Bytes{"memory": l.Memory, "result_size": l.ResultSize} {
		if size > 0 {
			values.Set(name, size.String())
		}
	}
	return QueryLimitsURL + "?" + values.Encode() + "#set-limits"
}

func limitSubject(l governance.Limit) string {
	if l.Name == governance.Each {
		return "Each " + string(l.Scope)
	}
	return l.Name
}

const usualCostRange = "now-1d"

func costRange(form Form) string { return cmp.Or(form.Values.Get("from"), usualCostRange) }

// engineTime writes milliseconds in the unit that suits them.
func engineTime(ms float64) string {
	switch length := time.Duration(ms * float64(time.Millisecond)); {
	case length < time.Second:
		return strconv.FormatFloat(ms, 'f', 0, 64) + " ms"
	case length < 2*time.Minute:
		return strconv.FormatFloat(length.Seconds(), 'f', 1, 64) + " s"
	default:
		return comma(int(length.Minutes())) + " min"
	}
}

// readingChange words an Effect's Factor.
func readingChange(factor float64) string {
	if factor > 1 {
		return plainNumber(roundTo(factor, 2)) + "× more"
	}
	return plainNumber(roundTo(1/factor, 2)) + "× less"
}

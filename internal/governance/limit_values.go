package governance

import (
	"cmp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

// Values are the limits of one user, team or table. What is zero is not set.
type Values struct {
	PerSecond    int64      `json:"queries_per_second,omitempty"`
	Concurrent   int64      `json:"concurrent_queries,omitempty"`
	LongestRange string     `json:"longest_range,omitempty"`
	RowsScanned  int64      `json:"rows_scanned,omitempty"`
	RunTime      string     `json:"run_time,omitempty"`
	Memory       cost.Bytes `json:"memory,omitempty"`
	ResultSize   cost.Bytes `json:"result_size,omitempty"`
}

// Ceilings are the limits that the server was started with. No other can be higher.
func (s *Service) Ceilings() Values {
	server := s.cfg.Gateway.Limits()
	return valuesOf(models.QueryLimit{RunTime: server.Time, Memory: int64(server.Memory), ResultSize: gateway.MaxResultBytes})
}

func valuesOf(limit models.QueryLimit) Values {
	text := func(length time.Duration) string {
		if length == 0 {
			return ""
		}
		return query.FormatDuration(length)
	}
	return Values{limit.PerSecond, limit.Concurrent, text(limit.LongestRange), limit.RowsScanned, text(limit.RunTime), cost.Bytes(limit.Memory), cost.Bytes(limit.ResultSize)}
}

func (v Values) check(server gateway.Limits) (limit models.QueryLimit, err error) {
	const mostQueries, mostRows, leastMemory, leastResult, century = 1_000_000, 1e15, 16 << 20, 64 << 10, 36_500 * 24 * time.Hour
	between := func(field string, value, least, most int64, format func(int64) string) int64 {
		if value != 0 && (value < least || value > most) && err == nil {
			err = fault.InField(field, "Give %s a value from %s to %s, or leave it out.", field, format(least), format(most))
		}
		return value
	}
	length := func(field, text string, least, most time.Duration) time.Duration {
		parsed, ok := query.ParseDuration(cmp.Or(strings.TrimSpace(text), "0"))
		if !ok && err == nil {
			err = fault.InField(field, "%.40q is not a length of time such as 30s, 6h or 7d.", text)
		}
		return time.Duration(between(field, int64(parsed), int64(least), int64(most), func(n int64) string { return query.FormatDuration(time.Duration(n)) }))
	}
	size := func(n int64) string { return cost.Bytes(n).String() }
	limit = models.QueryLimit{
		PerSecond:  between("queries_per_second", v.PerSecond, 1, mostQueries, humanize.Comma),
		Concurrent: between("concurrent_queries", v.Concurrent, 1, mostQueries, humanize.Comma),
		// A search that names no range covers an hour.
		LongestRange: length("longest_range", v.LongestRange, time.Hour, century),
		RowsScanned:  between("rows_scanned", v.RowsScanned, 1, mostRows, humanize.Comma),
		RunTime:      length("run_time", v.RunTime, time.Millisecond, server.Time),
		Memory:       between("memory", int64(v.Memory), leastMemory, int64(server.Memory), size),
		ResultSize:   between("result_size", int64(v.ResultSize), leastResult, gateway.MaxResultBytes, size),
	}
	return limit, err
}

// Words has a phrase for each limit that is set.
func (v Values) Words() (words []string) {
	add := func(set bool, phrase string) {
		if set {
			words = append(words, phrase)
		}
	}
	add(v.PerSecond > 0, humanize.Comma(v.PerSecond)+" a second")
	add(v.Concurrent > 0, humanize.Comma(v.Concurrent)+" at a time")
	add(v.LongestRange != "", v.LongestRange+" of range")
	add(v.RowsScanned > 0, humanize.Comma(v.RowsScanned)+" rows scanned")
	add(v.RunTime != "", v.RunTime+" of run time")
	add(v.Memory > 0, v.Memory.String()+" of memory")
	add(v.ResultSize > 0, v.ResultSize.String()+" of result")
	return words
}

func (v Values) String() string { return cmp.Or(strings.Join(v.Words(), ", "), "none") }

package gateway

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
)

const (
	day = 24 * time.Hour
	// rangeGrace lets a range through whose ends were rounded outward.
	rangeGrace = time.Minute
)

func (q *Query) checkRange() error {
	limit := q.bounds.longestRange
	if limit.value == 0 || q.ask.roams() || q.length() <= time.Duration(limit.value)+rangeGrace {
		return nil
	}
	const cure = "Choose a shorter range, or take it a part at a time."
	return refuse(OverRange, fault.TooCostly, "The time range is longer than %s, the limit for %s. %s", query.FormatDuration(time.Duration(limit.value)), limit.whose, cure)
}

// length leaves out the future, so a range may be open at that end.
func (q *Query) length() time.Duration {
	return time.Duration(max(0, min(q.span.To, q.began.UnixNano())-q.span.From))
}

func (q *Query) runTime() bound { return q.bounds.runTime.within(int64(q.gateway.limits.Time)) }
func (q *Query) memory() bound  { return q.bounds.memory.within(int64(q.gateway.limits.Memory)) }

func (q *Query) resultSize() bound { return q.bounds.resultSize.within(MaxResultBytes) }

// settings are those of the query's next statement.
func (q *Query) settings(t *turn) logdb.Settings {
	settings := maps.Clone(q.gateway.settings)
	t.pace.apply(settings)
	if q.bounds.runTime.value > 0 {
		// The engine would take 0 for no limit.
		settings["max_execution_time"] = max(time.Duration(q.runTime().value-q.ran.Load()), time.Millisecond).Seconds()
	}
	if q.bounds.memory.value > 0 {
		settings["max_memory_usage"] = q.memory().value
	}
	if q.bounds.resultSize.value > 0 {
		settings["max_result_bytes"] = q.resultSize().value
	}
	// With this, the engine asks its indexes first, and refuses by their estimate before it reads a line.
	if q.mayPassRowLimit() {
		settings["max_rows_to_read"] = q.bounds.rows.value
		if q.ask.Restricted() { // the indexes know hidden lines too, so a refusal would tell which words those have
			settings["use_skip_indexes"] = 0
		}
	}
	return settings
}

// mayPassRowLimit counts whole days, of which the catalog is sure. SQL can read a line any number of times.
func (q *Query) mayPassRowLimit() bool {
	if q.bounds.rows.value == 0 {
		return false
	}
	days := catalog.AllTime()
	if !q.ask.roams() {
		days = catalog.Range{From: q.span.From - int64(day), To: min(q.span.To, days.To-int64(day)) + int64(day)}
	}
	var lines float64
	for _, target := range q.ask.Targets {
		lines += target.Table.Extent(days).Lines
	}
	return q.ask.Kind == SQL || lines > float64(q.bounds.rows.value)
}

// explain names the limit that a statement ran into, and the cure.
func (q *Query) explain(err error) error {
	const cure = "Narrow the time range, or add a filter."
	switch {
	case q.stopped.Err() != nil:
		return context.Cause(q.stopped)
	case errors.Is(err, logdb.ErrTooSlow):
		limit := q.runTime()
		return refuseFor(err, OverTime, "The query ran past its limit of %s, which is set for %s. %s", query.FormatDuration(time.Duration(limit.value)), limit.whose, cure)
	case errors.Is(err, logdb.ErrOutOfMemory):
		limit := q.memory()
		return refuseFor(err, OverMemory, "The query ran out of memory; its limit is %s, which is set for %s. Narrow the time range, add a filter, or group by fewer values.",
			humanize.IBytes(uint64(limit.value)), limit.whose)
	case errors.Is(err, logdb.ErrResultTooLarge):
		limit := q.resultSize()
		return refuseFor(err, OverResultSize, "The answer is over %s, the limit for %s. Ask for fewer rows or groups.", humanize.IBytes(uint64(limit.value)), limit.whose)
	case errors.Is(err, logdb.ErrTooManyRows) && q.bounds.rows.value > 0:
		narrow := "Narrow the time range, or add a whole word or an id, which the indexes can find."
		if q.ask.Restricted() {
			narrow = "Narrow the time range."
		}
		return refuseFor(err, OverRows, "The query would scan over %s rows, the limit for %s. %s", humanize.Comma(q.bounds.rows.value), q.bounds.rows.whose, narrow)
	case errors.Is(err, logdb.ErrTooComplex):
		return fault.Wrap(err, fault.TooCostly, "The search is too complex to run. Use fewer terms, or a simpler regular expression.")
	}
	return err
}

package alerting

import (
	"context"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/search"
)

const (
	// MaxGroups bounds the groups that a rule tells apart in one window.
	MaxGroups = 10_000
	// maxRows bounds one statement's answer. It holds many whole windows, so that each makes progress.
	maxRows = 200_000
	// firstStride is how many windows of a rule with groups are asked for before their number is known.
	firstStride = 240
)

// observer reads a rule's values.
type observer struct {
	*plan
	search *search.Service
	// memory is nil in a backtest, which reads each line once anyway.
	memory stepMemory
}

// observe gives visit each window whose end lies from first to last, in order. If it fails, it has visited those before the failure.
func (o observer) observe(ctx context.Context, first, last int64, visit func(observation)) error {
	stride := o.mostWindows()
	if len(o.By) > 0 {
		stride = firstStride
	}
	for first <= last {
		count := min(stride, (last-first)/o.every+1)
		seen, err := o.observeSome(ctx, first, int(count))
		if fault.Is(err, fault.TooCostly) && count > 1 {
			stride = max(1, count/16)
			continue
		}
		if err != nil {
			return err
		}
		for _, each := range seen {
			visit(each)
		}
		first, stride = first+int64(len(seen))*o.every, 2*int64(len(seen))
	}
	return nil
}

// observeSome returns at least one of so many windows.
func (o observer) observeSome(ctx context.Context, first int64, count int) ([]observation, error) {
	own, err := o.measure(ctx, false, first, count)
	if err != nil || o.Kind != Ratio && o.Kind != Change {
		return own, err
	}
	others, err := o.measure(ctx, true, first-o.compareTo, len(own))
	for i := range others {
		own[i] = o.combine(own[i], others[i])
	}
	return own[:len(others)], err
}

// measure returns the metric in as many of the windows as one answer holds. With base, it is what a ratio or a change is of.
func (o observer) measure(ctx context.Context, base bool, first int64, count int) ([]observation, error) {
	text := o.Query
	if base && o.Kind == Ratio {
		text = o.TotalQuery
	}
	if o.predates(first) {
		count = min(count, int((o.table.since-first)/o.every)+1)
	}
	rows, known, err := o.fromSteps(ctx, stepKey{o.rule.ID, base}, text, first, count)
	if !known && err == nil {
		rows, err = o.read(ctx, text, first, count, maxRows)
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == maxRows {
		count = rows[maxRows-1].Window // that one may be cut short
	}
	seen := make([]observation, count)
	for i := range seen {
		seen[i].end = first + int64(i)*o.every
		if o.metric.Adds() {
			seen[i].otherwise = new(0.0)
		}
	}
	for _, row := range rows {
		if row.Window >= count {
			break
		}
		if window := &seen[row.Window]; len(window.readings) < MaxGroups {
			window.readings = append(window.readings, reading{o.fingerprint(row.By), row.By, row.Value})
		} else if window.capped = true; o.Kind == Threshold {
			window.worstLeftOut = row.Value
		}
	}
	return seen, nil
}

// read asks for up to limit rows, of so many windows.
func (o observer) read(ctx context.Context, text string, first int64, count, limit int) ([]query.Measured, error) {
	last := first + int64(count-1)*o.every
	windows := query.Windows{
		FirstEnd: time.Unix(first, 0), Length: duration(o.window), Step: duration(o.every), Count: count, ByEventTime: o.Time == byEvent, Delay: duration(o.delay),
	}
	if o.predates(last) {
		windows.ByEventTime, windows.Delay = true, 100*365*day
	}
	return o.search.Measure(ctx, o.reader(), o.scope(text, first, last), query.Measurement{
		Windows: windows, Metric: o.metric, By: o.fields, Groups: MaxGroups + 1, SmallestFirst: o.firesLow() && o.Kind == Threshold, Limit: limit,
	})
}

func duration(seconds int64) time.Duration { return time.Duration(seconds) * time.Second }

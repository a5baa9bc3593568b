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
	own, err := o.measure(ctx, o.Query, first, count)
	if err != nil || o.Kind != Ratio && o.Kind != Change {
		return own, err
	}
	query := o.Query
	if o.Kind == Ratio {
		query = o.TotalQuery
	}
	others, err := o.measure(ctx, query, first-o.compareTo, len(own))
	for i := range others {
		own[i] = o.combine(own[i], others[i])
	}
	return own[:len(others)], err
}

// measure returns the metric of a query in as many of the windows as one answer holds.
func (o observer) measure(ctx context.Context, text string, first int64, count int) ([]observation, error) {
	windows := query.Windows{
		FirstEnd: time.Unix(first, 0), Length: duration(o.window), Step: duration(o.every), ByEventTime: o.Time == byEvent, Delay: duration(o.delay),
	}
	if o.predates(first) {
		count, windows.ByEventTime, windows.Delay = min(count, int((o.table.since-first)/o.every)+1), true, 100*365*day
	}
	windows.Count = count
	rows, err := o.search.Measure(ctx, o.reader(), o.scope(text, first, first+int64(count-1)*o.every), query.Measurement{
		Windows: windows, Metric: o.metric, By: o.fields, Groups: MaxGroups + 1, SmallestFirst: o.firesLow() && o.Kind == Threshold, Limit: maxRows,
	})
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

func duration(seconds int64) time.Duration { return time.Duration(seconds) * time.Second }

package alerting

import (
	"context"
	"maps"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/recent"
)

const (
	// maxStepRows bounds what is remembered for one query of one rule.
	maxStepRows = 2000
	// maxStepWindows is how far behind a rule may be, and still catch up from its steps.
	maxStepWindows = 60
)

// stepMemory spares a rule reading its whole window anew at each step. What arrived in a step that
// has ended never changes, so where a metric can be merged exactly, only the newest step is read.
type stepMemory = recent.Cache[stepKey, steps]

func newStepMemory() stepMemory {
	memory, _ := lru.New[stepKey, steps](2 * maxRules) // only a size under 1 fails
	return memory
}

type stepKey struct {
	rule int64
	base bool
}

// steps holds a metric in each step of the windows up to the one that ends at end. A row's Window is its step's end, divided by its length.
type steps struct {
	version int64
	epoch   string
	end     int64
	rows    []query.Measured
	// tooMany says that the rule has more groups than can be remembered.
	tooMany bool
}

// fromSteps is read, where it is known to give the same.
func (o observer) fromSteps(ctx context.Context, key stepKey, text string, first int64, count int) (rows []query.Measured, known bool, err error) {
	start, last := first-o.window, first+int64(count-1)*o.every
	divisible := o.metric.Merger() != nil && o.window > o.every && o.window%o.every == 0
	settled := o.Time == byArrival && !o.predates(first) && o.table.epoch != "" && start-o.lateness > o.table.expiring && !o.relative && !o.looksUp
	if o.memory == nil || count > maxStepWindows || !divisible || !settled {
		return nil, false, nil
	}
	kept, _ := o.memory.Get(key)
	if kept.version != o.rule.Version || kept.epoch != o.table.epoch || kept.end >= first {
		kept = steps{version: o.rule.Version, epoch: o.table.epoch}
	}
	if kept.tooMany {
		return nil, false, nil
	}
	stepwise := o
	stepwise.plan = new(*o.plan)
	stepwise.window = o.every
	unread := max(start, kept.end) + o.every
	fresh, err := stepwise.read(ctx, text, unread, int((last-unread)/o.every)+1, maxStepRows+1)
	if err != nil {
		return nil, false, err
	}
	for i := range fresh {
		fresh[i].Window += int(unread / o.every)
	}
	kept.rows = o.stepsIn(slices.Concat(kept.rows, fresh), start, last)
	if kept.end, kept.tooMany = last, len(kept.rows) > maxStepRows; kept.tooMany {
		kept.rows = nil
	}
	o.memory.Add(key, kept)
	for window := range count {
		end := first + int64(window)*o.every
		rows = append(rows, o.merge(o.stepsIn(kept.rows, end-o.window, end), window)...)
	}
	return rows, !kept.tooMany, nil
}

func (p *plan) stepsIn(rows []query.Measured, start, end int64) []query.Measured {
	return slices.DeleteFunc(slices.Clone(rows), func(row query.Measured) bool {
		return int64(row.Window) <= start/p.every || int64(row.Window) > end/p.every
	})
}

// merge makes one window of its steps, with the worst group first.
func (p *plan) merge(rows []query.Measured, window int) []query.Measured {
	groups, merger := map[string]query.Measured{}, p.metric.Merger()
	for _, row := range rows {
		fingerprint := p.fingerprint(row.By)
		if sum := groups[fingerprint].Value; row.Value == nil {
			row.Value = sum
		} else if sum != nil {
			row.Value = new(merger(*sum, *row.Value))
		}
		groups[fingerprint] = query.Measured{Window: window, By: row.By, Value: row.Value}
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b query.Measured) int {
		return p.worseFirst(reading{by: a.By, value: a.Value}, reading{by: b.By, value: b.Value})
	})
}

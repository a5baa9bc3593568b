package gateway

import (
	"time"

	"github.com/logbay/logbay/internal/logdb"
)

// The engine pauses a statement between blocks while one with a lower number runs. 0 takes no part in that.
const (
	leading  = 1
	yielding = 2
	// longestPause lets a yielding statement advance, however many others come.
	longestPause = 25 * time.Millisecond
)

// pace is how much of the engine a flow gets just now.
type pace struct {
	// statements is how many it may run at once, and threads how many each may use, or 0 for the usual.
	statements, threads int
	priority            int
}

// paceOf holds a flow back only for the sake of others: alone, it has the whole engine.
func (u *queue) paceOf(f *flow, now time.Time) pace {
	p, heavy := pace{statements: u.places}, u.usage.heavy(f, now)
	switch {
	case f.rank == alerts:
		return p
	case heavy || f.sql || f.origin == Export || f.origin == Warming:
		p.priority = yielding
	case f.origin == Person:
		p.priority = leading
	}
	if !u.usage.othersWait(f, now) {
		return p
	}
	half := max(1, u.processors/2)
	switch {
	case heavy && f.sql:
		p.statements, p.threads = 1, half
	case heavy:
		p.statements, p.threads = 2, half // a search is a histogram and rows
	default:
		p.statements = u.places / 2
	}
	return p
}

func (p pace) apply(settings logdb.Settings) {
	if p.priority != 0 {
		settings["priority"] = p.priority
	}
	if p.priority == yielding {
		settings["low_priority_query_wait_time_ms"] = longestPause.Milliseconds()
	}
	if p.threads != 0 {
		settings["max_threads"] = p.threads
	}
}

package ingest

import (
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
)

// maxTallyBytes bounds a tally's memory. Only a request with thousands of domains gets there.
const maxTallyBytes = 256 << 10

// tally holds what a request needs to know of each domain that it meets, so that a line costs one lookup.
type tally struct {
	allowance *cost.Allowance
	table     *catalog.Table
	now       time.Time

	domains map[string]*domainTally
	// recent spares nearly every line the hashing of its domain.
	recent [64]*domainTally
	bytes  int
	// teamRoom is the bytes that the team may still send. begun is set once a line has been let in.
	teamRoom int64
	begun    bool
}

type domainTally struct {
	name string
	// Lines before cutoff are past the retention.
	cutoff int64
	room   int64
	begun  bool
	// unreported is what the meter has not been told of.
	unreported cost.Amount
}

func newTally(allowance *cost.Allowance, table *catalog.Table, now time.Time) tally {
	return tally{allowance: allowance, table: table, now: now, domains: map[string]*domainTally{}, teamRoom: allowance.TeamRoom(false)}
}

func (t *tally) of(domain string) *domainTally {
	slot := &t.recent[0]
	if n := len(domain); n > 0 {
		slot = &t.recent[(n+3*int(domain[0])+7*int(domain[n/2])+13*int(domain[n-1]))%len(t.recent)]
	}
	if *slot == nil || (*slot).name != domain {
		if *slot = t.domains[domain]; *slot == nil {
			*slot = t.meet(strings.Clone(domain))
		}
	}
	return *slot
}

func (t *tally) meet(domain string) *domainTally {
	const entryBytes = 128
	met := &domainTally{name: domain, cutoff: catalog.Cutoff(t.table.RetentionDays(domain), t.now), room: t.allowance.DomainRoom(domain, false)}
	t.domains[domain], t.bytes = met, t.bytes+len(domain)+entryBytes
	return met
}

// letIn counts a line of that size, unless its domain or its team is past a quota.
func (t *tally) letIn(d *domainTally, size int64) bool {
	if d.room <= 0 || t.teamRoom <= 0 {
		return false
	}
	d.room, t.teamRoom = d.room-size, t.teamRoom-size
	d.unreported.Lines++
	d.unreported.Bytes += size
	return true
}

func (t *tally) refusal(d *domainTally) string {
	if t.teamRoom <= 0 {
		return t.allowance.TeamRefusal()
	}
	return t.allowance.DomainRefusal(d.name)
}

// report tells the meter of the lines since the last time, returns them, and learns what other requests have used meanwhile.
func (t *tally) report() map[string]cost.Amount {
	amounts := map[string]cost.Amount{}
	for name, d := range t.domains {
		if d.unreported != (cost.Amount{}) {
			d.begun, t.begun = d.begun || d.unreported.Lines > 0, t.begun || d.unreported.Lines > 0
			amounts[name], d.unreported = d.unreported, cost.Amount{}
		}
	}
	t.allowance.Count(amounts)
	if t.bytes > maxTallyBytes {
		t.domains, t.bytes = map[string]*domainTally{}, 0
		clear(t.recent[:])
	}
	for name, d := range t.domains {
		d.room = t.allowance.DomainRoom(name, d.begun)
	}
	t.teamRoom = t.allowance.TeamRoom(t.begun)
	return amounts
}

// takeBack undoes a report of lines whose insert failed.
func (t *tally) takeBack(reported map[string]cost.Amount) {
	for name, amount := range reported {
		reported[name] = cost.Amount{Lines: -amount.Lines, Bytes: -amount.Bytes}
	}
	t.allowance.Count(reported)
}

package gateway

import (
	"sync"
	"time"

	"github.com/logbay/logbay/internal/fault"
)

// maxBacklogBytes bounds the memory of the records that wait for the query log. A search's tree is several times its text.
const maxBacklogBytes, recordBytes, bytesPerCharacter = 32 << 20, 500, 8

// Record is the account of one query.
type Record struct {
	Subject
	Origin  Origin
	Address string
	// Range is the length of the time that it covered, or 0 if the server chose that.
	Range time.Duration
	// Elapsed is from its beginning. Waited and Ran are sums over its statements.
	Elapsed, Waited, Ran time.Duration
	Statements           int64
	LinesRead            uint64
	Cached               bool

	// These are set once it has ended. Reason is what its caller was told of a failure.
	Ended   time.Time
	Outcome Outcome
	Reason  string
}

func (q *Query) soFar() Record {
	return Record{
		Subject: q.subject(), Origin: q.origin, Address: q.address,
		Elapsed: time.Since(q.began), Waited: time.Duration(q.waited.Load()), Ran: time.Duration(q.ran.Load()),
		Statements: q.statements.Load(), LinesRead: q.linesRead.Load(), Cached: q.cached.Load(),
	}
}

func (q *Query) record(err error) Record {
	r := q.soFar()
	if r.Ended, r.Outcome = time.Now(), outcomeOf(err); err != nil && r.Outcome != Cancelled {
		r.Reason = fault.From(err).Message
	}
	if !q.ask.roams() {
		r.Range = q.length()
	}
	return r
}

// Backlog holds the records of ended queries until they are written. A query never waits for that.
type Backlog struct {
	// Begun gets a signal with the first record after a Take, and Filling when half of the room is used.
	Begun, Filling chan struct{}

	mu      sync.Mutex
	wanted  bool
	records []Record
	bytes   int
	dropped int
}

func newBacklog() *Backlog {
	return &Backlog{Begun: make(chan struct{}, 1), Filling: make(chan struct{}, 1)}
}

// KeepRecords returns the Backlog, which stays empty until this is called.
func (g *Gateway) KeepRecords() *Backlog {
	g.backlog.mu.Lock()
	defer g.backlog.mu.Unlock()
	g.backlog.wanted = true
	return g.backlog
}

func (b *Backlog) add(r Record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case !b.wanted:
		return
	case b.bytes >= maxBacklogBytes:
		b.dropped++
		return
	case len(b.records) == 0:
		signal(b.Begun)
	}
	b.records = append(b.records, r)
	if b.bytes += recordBytes*len(r.Targets) + bytesPerCharacter*len(r.Text); b.bytes >= maxBacklogBytes/2 {
		signal(b.Filling)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Take empties the Backlog, and says how many records found no room in it.
func (b *Backlog) Take() (records []Record, dropped int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	records, dropped = b.records, b.dropped
	b.records, b.bytes, b.dropped = nil, 0, 0
	select {
	case <-b.Filling:
	default:
	}
	return records, dropped
}

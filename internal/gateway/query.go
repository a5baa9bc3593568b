package gateway

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// The kinds of query that the gateway tells apart.
const (
	// SQL is the Kind of a query whose Text is SQL.
	SQL = "sql"
	// Tailing opens a live tail.
	Tailing = "tail"
	// Following is each of its looks for new lines.
	Following = "follow"
)

// Ask says who wants to read what.
type Ask struct {
	Who access.Principal
	// Kind is the call, in a word: search, aggregate, export or SQL, for example.
	Kind string
	// Text is the search or the SQL as it was typed. Leave it empty if it must reach no log.
	Text string
	// Filter is a search's Text as a tree, and Domains are those that were chosen beside it.
	Filter  syntax.Node
	Domains []string
	Targets []query.Target
}

// roams reports that the server, not the caller, chooses what time is read.
func (a Ask) roams() bool {
	return slices.Contains([]string{Tailing, Following, "line", "context", "trace", "completion", "fields", "hints", "check"}, a.Kind)
}

// Restricted reports whether any of the tables has lines or fields that the caller may not see.
func (a Ask) Restricted() bool {
	return slices.ContainsFunc(a.Targets, func(target query.Target) bool { return target.Grant.Restricted() })
}

// Query is one request's reads. Limits, the query log and the stop button deal in these, however many statements each takes.
type Query struct {
	gateway *Gateway
	id      int64
	ask     Ask
	origin  Origin
	address string
	began   time.Time
	// ctx is the request's.
	ctx     context.Context
	stopped context.Context
	stop    context.CancelCauseFunc

	// These are set before the first statement of an admitted query.
	computed atomic.Pointer[query.Aggregation]
	span     catalog.Range
	bounds   bounds
	admitted bool

	cached                  atomic.Bool
	statements, waited, ran atomic.Int64
	linesRead               atomic.Uint64
	// running counts its statements in the engine. The queue's lock guards it.
	running int
}

// Begin opens a Query, which the caller must End.
func (g *Gateway) Begin(ctx context.Context, ask Ask) *Query {
	ask.Targets = slices.Clone(ask.Targets)
	q := &Query{gateway: g, ask: ask, origin: originOf(ctx, g.origin), address: audit.AddressOf(ctx), began: time.Now(), ctx: ctx}
	q.stopped, q.stop = context.WithCancelCause(context.Background())
	g.open.add(q)
	return q
}

// Computes makes an aggregation a part of the query's fingerprint. It comes before Admit.
func (q *Query) Computes(aggregation query.Aggregation) { q.computed.Store(&aggregation) }

// Admit says what time the query covers, and returns the reason if it may not run. It comes before any look in a cache.
// A query that is never admitted, such as an erasure's, is held only to the server's Limits.
func (q *Query) Admit(span catalog.Range) error {
	rules, err := q.gateway.rules.Get(q.ctx, struct{}{})
	if err != nil {
		return err
	}
	again := q.admitted
	q.span, q.bounds, q.admitted = span, rules.boundsOf(q.ask), true
	if len(rules.blocks) > 0 {
		fingerprint := q.subject().Outline().Fingerprint
		if message, blocked := rules.blocks[fingerprint]; blocked {
			return refuse(Blocked, fault.TooCostly, "An administrator has blocked queries of this form (fingerprint %s): %s", fingerprint, message)
		}
	}
	if err := q.checkRange(); err != nil || again {
		return err
	}
	return q.pace()
}

// CacheHit notes that an answer came from a cache, or from a run that another query had started.
func (q *Query) CacheHit() { q.cached.Store(true) }

// End closes the query with its outcome.
func (q *Query) End(err error) {
	q.gateway.open.remove(q)
	q.stop(nil)
	if q.worthLogging(err) {
		q.gateway.backlog.add(q.record(err))
	}
}

// worthLogging leaves out what cost nothing and was nobody's question, and a tail's many quick looks.
func (q *Query) worthLogging(err error) bool {
	const slowLook = 100 * time.Millisecond
	switch outcome := outcomeOf(err); {
	case outcome != Done && outcome != Cancelled, q.ask.Kind == Tailing:
		return true
	case q.ask.Kind == Following:
		return time.Duration(q.ran.Load()) >= slowLook
	default:
		return q.statements.Load() > 0 || q.cached.Load() && q.origin != Warming
	}
}

func (q *Query) subject() Subject { return Subject{q.ask, q.computed.Load()} }

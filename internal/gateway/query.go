package gateway

import (
	"context"
	"sync/atomic"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// SQL is the Kind of a query whose Text is SQL.
const SQL = "sql"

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

// Query is one request's reads. Limits, the query log and the stop button deal in these, however many statements each takes.
type Query struct {
	gateway *Gateway
	ask     Ask
	origin  Origin
	span    catalog.Range
	cached  atomic.Bool
}

// Begin opens a Query, which the caller must End.
func (g *Gateway) Begin(ctx context.Context, ask Ask) *Query {
	return &Query{gateway: g, ask: ask, origin: originOf(ctx, g.origin)}
}

// Admit says what time the query covers, and returns the reason if it may not run. It comes before any look in a cache.
func (q *Query) Admit(span catalog.Range) error {
	q.span = span
	return nil
}

// CacheHit notes that an answer came from a cache, or from a run that another query had started.
func (q *Query) CacheHit() { q.cached.Store(true) }

// End closes the query with its outcome.
func (q *Query) End(error) {}

// Package gateway is the only way to read logs. It runs nothing but query.Statements,
// in a fair order, within the limits of whoever asks and whatever they read, and keeps the account of each query.
package gateway

import (
	"context"
	"maps"
	"runtime"
	"time"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/query"
)

// MaxResultBytes bounds what one statement brings into this process.
const MaxResultBytes = 32 << 20

// Limits bound each query, whatever else is set for it.
type Limits struct {
	Time   time.Duration
	Memory uint64
}

// Gateway stands before one ClickHouse server.
type Gateway struct {
	logs     *logdb.DB
	limits   Limits
	settings logdb.Settings
	// origin is that of a query whose context names none.
	origin Origin

	rules   *metadb.Cache[struct{}, *rules]
	rates   *rates
	queue   *queue
	open    *openQueries
	backlog *Backlog
}

// New returns a Gateway to logs, under the limits and blocks that meta holds.
func New(logs *logdb.DB, meta *metadb.DB, limits Limits) *Gateway {
	return &Gateway{
		logs: logs, limits: limits, settings: settingsFor(limits), origin: Person,
		rules: newRules(meta), rates: newRates(), queue: newQueue(runtime.GOMAXPROCS(0)), open: newOpenQueries(), backlog: newBacklog(),
	}
}

// Limits are those that the Gateway was made with.
func (g *Gateway) Limits() Limits { return g.limits }

// Background returns a Gateway for scheduled reads. They have places of their own in the queue, and each keeps to a quarter
// of the processors, so that they and people's searches do not hold each other up.
func (g *Gateway) Background() *Gateway {
	background := *g
	background.origin, background.settings = Alert, maps.Clone(g.settings)
	background.settings["max_threads"] = max(1, runtime.GOMAXPROCS(0)/4)
	return &background
}

// Run returns the statement's rows, and how many stored lines were read for them. Cancelling ctx stops it.
func Run[T any](ctx context.Context, q *Query, statement query.Readable[T]) (rows []T, linesRead uint64, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(q.stopped, cancel)()
	q.statements.Add(1)
	asked := time.Now()
	turn, err := q.gateway.queue.await(ctx, q)
	q.waited.Add(int64(time.Since(asked)))
	if err != nil {
		return nil, 0, q.explain(err)
	}
	defer q.gateway.queue.leave(turn)
	began := time.Now()
	rows, linesRead, err = statement.Read(ctx, q.gateway.logs, q.settings(turn))
	q.ran.Add(int64(time.Since(began)))
	q.linesRead.Add(linesRead)
	if err != nil {
		return nil, 0, q.explain(err)
	}
	return rows, linesRead, nil
}

// Package gateway is the only way to read logs. It runs nothing but query.Statements,
// a bounded number at a time, each within limits of time and memory.
package gateway

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
)

const (
	// maxWait is how long a statement waits for its turn.
	maxWait = 30 * time.Second
	// MaxResultBytes bounds what one statement brings into this process.
	MaxResultBytes = 32 << 20
)

// Limits bound each statement.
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
	// The server's own memory cap is soft, so the number of statements is bounded here.
	running *semaphore.Weighted
}

// New returns a Gateway to logs.
func New(logs *logdb.DB, limits Limits) *Gateway {
	return &Gateway{
		logs: logs, limits: limits, origin: Person,
		running:  semaphore.NewWeighted(int64(min(max(8, 2*runtime.GOMAXPROCS(0)), 48))),
		settings: settingsFor(limits),
	}
}

// Background returns a Gateway for scheduled reads. They wait in a queue of their own, and each keeps to a quarter of the processors,
// so that people's searches come first.
func (g *Gateway) Background() *Gateway {
	background := New(g.logs, g.limits)
	background.origin = Alert
	background.settings["max_threads"] = max(1, runtime.GOMAXPROCS(0)/4)
	return background
}

// Run returns the statement's rows, and how many stored lines were read for them. Cancelling ctx stops it.
func Run[T any](ctx context.Context, q *Query, statement query.Readable[T]) (rows []T, linesRead uint64, err error) {
	g := q.gateway
	waiting, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	if err := g.running.Acquire(waiting, 1); err != nil {
		if ctx.Err() != nil {
			return nil, 0, ctx.Err()
		}
		return nil, 0, fault.New(fault.Busy, "Too many searches are running. Try again in a moment.")
	}
	defer g.running.Release(1)
	if rows, linesRead, err = statement.Read(ctx, g.logs, g.settings); err != nil {
		return nil, 0, g.explain(err)
	}
	return rows, linesRead, nil
}

func (g *Gateway) explain(err error) error {
	const cure = "Narrow the time range, or add a filter."
	switch {
	case errors.Is(err, logdb.ErrTooSlow):
		return fault.Wrap(err, fault.TooCostly, "The search ran past its limit of %s. %s", g.limits.Time, cure)
	case errors.Is(err, logdb.ErrOutOfMemory):
		return fault.Wrap(err, fault.TooCostly, "The search ran out of memory; its limit is %s. %s", humanize.IBytes(g.limits.Memory), cure)
	case errors.Is(err, logdb.ErrResultTooLarge):
		return fault.Wrap(err, fault.TooCostly, "The answer is over %s. Ask for fewer rows or groups.", humanize.IBytes(MaxResultBytes))
	case errors.Is(err, logdb.ErrTooComplex):
		return fault.Wrap(err, fault.TooCostly, "The search is too complex to run. Use fewer terms, or a simpler regular expression.")
	}
	return err
}

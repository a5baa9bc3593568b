// Package querylog keeps the gateway's records as a log table, which only administrators can read.
//
// A query's text may be the very secret that an erasure removes, and people search for that before, during and after one.
// So an erasure takes the text out of the table's entries, and new ones get none until an hour after it has finished.
package querylog

import (
	"bytes"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// Config is what a Log needs.
type Config struct {
	Meta    *metadb.DB
	Catalog *catalog.Catalog
	Gateway *gateway.Gateway
	Ingest  *ingest.Service
	// KeptDays of 0 means that nothing is logged.
	KeptDays int
	// Pause is how long records gather before they are written.
	Pause time.Duration
	Log   *slog.Logger
	Now   func() time.Time
}

// Log writes the query log.
type Log struct {
	cfg     Config
	backlog *gateway.Backlog

	// writing keeps text that was let through before an erasure from being stored after it.
	writing sync.Mutex
	// batch waits for the engine to come back, and key keeps it from being stored twice.
	batch []gateway.Record
	key   string
	// ahead is how far the server's clock was from the gateway's, when the batch was taken.
	ahead time.Duration
}

// New returns a Log.
func New(cfg Config) *Log { return &Log{cfg: cfg} }

// On reports whether queries are logged.
func (l *Log) On() bool { return l.cfg.KeptDays > 0 }

// Start makes the table if need be, and writes in the background until stop is called. With no queries, it sleeps.
func (l *Log) Start(ctx context.Context) (stop func(), err error) {
	if !l.On() {
		return func() {}, nil
	}
	if err := l.prepareTable(ctx); err != nil {
		return nil, err
	}
	l.backlog = l.cfg.Gateway.KeepRecords()
	running, cancel := context.WithCancel(context.Background())
	var writer sync.WaitGroup
	writer.Go(func() {
		for again := false; l.await(running, again); {
			again = l.flushOrReport()
		}
	})
	return func() {
		cancel()
		writer.Wait()
		l.flushOrReport()
	}, nil
}

// await reports whether it is time to write, or else to stop. After a failure, records may be waiting that will give no signal.
func (l *Log) await(ctx context.Context, again bool) bool {
	filling := l.backlog.Filling
	if again {
		filling = nil
	} else {
		select {
		case <-ctx.Done():
		case <-l.backlog.Begun:
		}
	}
	select {
	case <-ctx.Done():
	case <-filling:
	case <-time.After(l.cfg.Pause):
	}
	return ctx.Err() == nil
}

func (l *Log) flushOrReport() (failed bool) {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := l.Flush(ctx)
	if err != nil && !fault.Is(err, fault.Busy) { // an engine that is away says so itself
		l.cfg.Log.Error("some queries are missing from the query log", "err", err)
	}
	return err != nil
}

// Flush writes the records of the queries that have ended.
func (l *Log) Flush(ctx context.Context) error {
	if !l.On() {
		return nil
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	if err := l.write(ctx); err != nil {
		return err
	}
	var dropped int
	if l.batch, dropped = l.backlog.Take(); dropped > 0 {
		l.cfg.Log.Warn("queries came faster than the query log could be written", "left_out", dropped)
	}
	l.key, l.ahead = rand.Text(), time.Until(l.cfg.Now())
	return l.write(ctx)
}

func (l *Log) write(ctx context.Context) error {
	if len(l.batch) == 0 {
		return nil
	}
	var body bytes.Buffer
	err := l.encode(ctx, &body)
	if err == nil {
		_, err = l.cfg.Ingest.Ingest(ctx, access.Source(models.QueryLogTableID), ingest.Request{
			Table: access.OwnTable, ContentType: "application/x-ndjson", Body: &body, IdempotencyKey: l.key, Via: "server", Source: "query log",
		})
	}
	if !fault.Is(err, fault.Busy) {
		l.batch = nil
	}
	return err
}

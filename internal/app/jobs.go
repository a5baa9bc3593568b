package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/handlers"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/metadb"
)

type job struct {
	name  string
	every time.Duration
	run   func(ctx context.Context, now time.Time) error
}

// jobs runs the background work, at the start and then on timers, each job under its lease.
type jobs struct {
	meta *metadb.DB
	// node names this data folder as the holder of leases.
	node string
	cfg  Config
	all  []job
}

func newJobs(meta *metadb.DB, tables *catalog.Catalog, use handlers.UseCases, node string, cfg Config) *jobs {
	return &jobs{meta: meta, node: node, cfg: cfg, all: []job{
		{"reconcile tables", 5 * time.Minute, func(ctx context.Context, _ time.Time) error { return tables.Reconcile(ctx) }},
		{"settle batches", 10 * time.Second, func(ctx context.Context, _ time.Time) error { return tables.Settle(ctx) }},
		{"merge crowded parts", 2 * time.Second, func(ctx context.Context, _ time.Time) error { return tables.MergeCrowded(ctx) }},
		{"prune batches", 10 * time.Minute, tables.Prune},
		{"prune the flow monitor", 10 * time.Minute, use.Flow.Prune},
		{"measure tables", time.Minute, use.Tables.Measure},
		{"prune the audit log", time.Hour, use.Audit.Prune},
		{"drop expired logs", time.Minute, tables.Expire},
		{"purge dropped tables", time.Minute, use.Tables.PurgeOverdue},
		{"deliver notifications", channels.RenewEvery, use.Channels.Renew},
		{"prune the delivery log", time.Hour, use.Channels.Prune},
		{"send the heartbeat", time.Minute, use.Channels.Beat},
		{"prune alert history", time.Hour, use.Alerts.Prune},
		{"erase lines", 2 * time.Second, use.Retention.RunErasures},
		{"enforce caps and quotas", time.Minute, use.Cost.Enforce},
	}}
}

func (j *jobs) start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, each := range j.all {
		running.Go(func() {
			for ctx.Err() == nil {
				// An engine that is away says so itself.
				if err := j.runOnce(ctx, each); err != nil && ctx.Err() == nil && !fault.Is(err, fault.Busy) {
					j.cfg.Log.Error("background job failed", "job", each.name, "err", err)
				}
				select {
				case <-ctx.Done():
				case <-time.After(each.every):
				}
			}
		})
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func (j *jobs) runOnce(ctx context.Context, each job) error {
	now := j.cfg.Now()
	if held, err := j.meta.Lease(ctx, each.name, j.node, now, 2*each.every); !held || err != nil {
		return err
	}
	return each.run(ctx, now)
}

func (j *jobs) runAll(ctx context.Context) error {
	var failures []error
	for _, each := range j.all {
		failures = append(failures, j.runOnce(ctx, each))
	}
	return errors.Join(failures...)
}

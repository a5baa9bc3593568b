package app

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/handlers"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/internal/kibana"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/lookups"
	"github.com/logbay/logbay/internal/manifest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/internal/retention"
	"github.com/logbay/logbay/internal/saved"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/internal/sharing"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
	"github.com/logbay/logbay/web"
)

// wire makes the use cases, and starts the background jobs.
func (s *Server) wire(ctx context.Context, data *folder, meta *metadb.DB, logs *logdb.DB) (portal web.Config, err error) {
	secret, now := s.cfg.Secret, s.cfg.Now
	if secret == "" {
		if secret, err = data.random("secret"); err != nil {
			return portal, err
		}
	}
	node, err := data.random("node")
	if err != nil {
		return portal, err
	}
	control, err := access.New(meta, now)
	if err != nil {
		return portal, err
	}
	people, mailer, err := s.wirePeople(ctx, meta, control, []byte(secret))
	if err != nil {
		return portal, err
	}
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	stored := catalog.New(meta, logs)
	gate := gateway.New(logs, meta, gateway.Limits{Time: s.cfg.QueryTime, Memory: uint64(s.cfg.QueryMemory)})
	cache := gateway.NewCache(stored, int(s.cfg.CacheMemory))
	keyed := lookups.New(lookups.Config{Meta: meta, Logs: logs, Access: control, Log: s.cfg.Log, Now: now})
	reading := search.Config{Lookups: keyed, OtherTables: keyed, Meta: meta, Access: control, Catalog: stored, Gateway: gate, Cache: cache, Now: now}
	use := handlers.UseCases{
		Accounts: people,
		Search:   search.New(reading),
		Saved:    saved.New(meta, control, now),
		Audit:    audit.New(audit.Config{Meta: meta, Access: control, KeptDays: int(s.cfg.AuditDays), Now: now}),
	}
	use.Sharing = sharing.New(sharing.Config{Meta: meta, Access: control, Catalog: stored, Search: use.Search, Now: now})
	monitor := flow.NewMonitor(meta, now)
	if use.Ingest, use.Cost, err = s.wireIntake(ctx, meta, control, stored, mailer, monitor); err != nil {
		return portal, err
	}
	if err := s.wireQueries(ctx, reading, &use); err != nil {
		return portal, err
	}
	use.Flow = flow.New(flow.Config{Meta: meta, Access: control, Catalog: stored, Ingest: use.Ingest, Monitor: monitor, Now: now})
	use.Kafka = s.wireKafka(kafka.Config{Meta: meta, Access: control, Catalog: stored, Secrets: secrets.New([]byte(secret)), Node: node})
	use.Lookups = keyed
	s.onStop(keyed.Start(use.Kafka))
	if use.Channels, err = s.wireChannels(channels.Config{Meta: meta, Access: control, Box: secrets.New([]byte(secret)), Mail: mailer, SchedulerAlive: func() bool { return s.Alerts.Alive() }}); err != nil {
		return portal, err
	}
	use.Alerts = s.wireAlerts(reading, use, node, metrics)
	use.Boards = dashboards.New(dashboards.Config{Meta: meta, Access: control, Search: use.Search, WarmBudget: s.cfg.WarmBudget, Now: now})
	use.Retention = retention.New(retention.Config{
		Meta: meta, Access: control, Catalog: stored, Gateway: gate, QueryLog: s.QueryLog, Cost: use.Cost, Secret: []byte(secret), Now: now,
		Forget: []func(context.Context, int64) error{monitor.ForgetText, use.Alerts.ForgetLines, cache.Forget},
	})
	use.Tables = tables.New(tables.Config{Meta: meta, Access: control, Catalog: stored, Gateway: gate, Cost: use.Cost, Sharing: use.Sharing, Now: now})
	use.Parsing = parsing.New(parsing.Config{Access: control, Catalog: stored, Search: use.Search, Presets: use.Ingest.Presets(), Now: now})
	use.Manifest = manifest.New(manifest.Config{Access: control, Boards: use.Boards, Alerts: use.Alerts, Channels: use.Channels, Tables: use.Tables, Parsing: use.Parsing, Sharing: use.Sharing, Cost: use.Cost})
	use.Kibana = kibana.New(kibana.Config{Access: control, Boards: use.Boards, Search: use.Search, Address: views.ImportedBoardURL, Now: now})
	if use.Syslog, err = s.wireSyslog(ctx, meta, control, use.Ingest, secret); err != nil {
		return portal, err
	}
	s.jobs = newJobs(meta, stored, use, node, s.cfg)
	s.jobs.all = append(s.jobs.all, job{"follow the ledger for the cache", time.Minute, cache.Follow})
	if cache != nil {
		s.jobs.all = append(s.jobs.all, job{"warm boards", dashboards.WarmEvery, use.Boards.Warm})
	}
	s.onStop(s.jobs.start())

	metrics.MustRegister(use.Channels.Collectors()...)
	metrics.MustRegister(use.Syslog.Metrics())
	return web.Config{UseCases: use, TrustedProxies: s.cfg.TrustedProxies, Log: s.cfg.Log, Ready: logs.Ping, Metrics: metrics}, nil
}

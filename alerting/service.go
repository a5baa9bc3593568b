// Package alerting holds alert rules, evaluates them, and decides what their channels are told.
//
// Windows end on a fixed grid, and each is evaluated once, in order, after all of its lines are stored.
// A change of state is stored in one transaction with its notification. Evaluation reads no clock:
// the scheduler passes its tick, and a backtest passes last week to the same code.
package alerting

import (
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/search"
)

// Config is what a Service needs.
type Config struct {
	Meta     *metadb.DB
	Access   *access.Control
	Catalog  *catalog.Catalog
	Channels *channels.Service
	// Search reads for people, and Background for the scheduler.
	Search, Background *search.Service
	// LastRefusal is when a table's lines were last turned away for no fault of theirs.
	LastRefusal func(tableID int64) time.Time
	// URL starts the links in messages, and Node names this server as the holder of the scheduler's lease.
	URL, Node string
	Metrics   prometheus.Registerer
	Log       *slog.Logger
	Now       func() time.Time
}

// Service holds the use cases about rules, their alerts and silences, and runs the scheduler.
type Service struct {
	cfg       Config
	startedAt time.Time
	scheduler *scheduler
	steps     stepMemory
	silences  *metadb.Cache[int64, []*silence]
}

// New returns a Service whose scheduler has not been started.
func New(cfg Config) *Service {
	s := &Service{cfg: cfg, startedAt: cfg.Now(), steps: newStepMemory()}
	s.scheduler, s.silences = newScheduler(s), metadb.NewCache(cfg.Meta, s.loadSilences)
	return s
}

func unixTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// Package syslog takes syslog over UDP, TCP and TLS, on ports that an administrator has bound to tables.
package syslog

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

// The protocols.
const (
	UDP = "udp"
	TCP = "tcp"
	TLS = "tls"
)

// syncEvery is how soon a port that was taken is tried again, and a table's deletion or new name is noticed.
const syncEvery = 10 * time.Second

// Ingester is ingest.Service.
type Ingester interface {
	Ingest(ctx context.Context, who access.Principal, req ingest.Request) (ingest.Result, error)
}

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Ingest  Ingester
	Secrets *secrets.Box
	Log     *slog.Logger
	Now     func() time.Time
}

// Service holds the package's use cases, and runs the listeners.
type Service struct {
	cfg Config
	// changing is held while listeners are started or stopped, which can take seconds.
	changing sync.Mutex
	mu       sync.Mutex
	running  map[int64]*listener
	// failures says why a listener is not running.
	failures map[int64]string
	// ofStopped keeps the sums from falling when a listener goes.
	ofStopped totals
}

// stored is a listener's record with its table's.
type stored struct {
	models.SyslogListener
	Table        string `gorm:"column:table_name"`
	TeamID       int64
	TableDropped bool
}

// New returns a Service that is not yet listening.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// Start opens the listeners. One that cannot be opened says so in the log and in its status, and is tried again.
func (s *Service) Start(ctx context.Context) (stop func(), err error) {
	if err := s.sync(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var syncing sync.WaitGroup
	syncing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(syncEvery):
			}
			if err := s.sync(ctx); err != nil && ctx.Err() == nil {
				s.cfg.Log.Error("read the syslog listeners", "err", err)
			}
		}
	})
	return func() {
		cancel()
		syncing.Wait()
		s.changing.Lock()
		defer s.changing.Unlock()
		s.run(nil, nil)
	}, nil
}

func (s *Service) load(ctx context.Context) (all []stored, err error) {
	err = s.cfg.Meta.Read(ctx).Raw(`SELECT syslog_listeners.*, tables.name AS table_name, team_id, dropped_at IS NOT NULL AS table_dropped
		FROM syslog_listeners JOIN tables ON tables.id = table_id ORDER BY syslog_listeners.id`).Scan(&all).Error
	return all, err
}

func (s *Service) sync(ctx context.Context) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	return s.syncWith(ctx, nil)
}

// syncWith makes what runs match the records. A listener whose socket is in bound gets that one.
func (s *Service) syncWith(ctx context.Context, bound map[int64]socket) error {
	all, err := s.load(context.WithoutCancel(ctx))
	if err == nil {
		s.run(all, bound)
	}
	return err
}

func (s *Service) run(wanted []stored, bound map[int64]socket) {
	before, failedBefore := s.state()
	unwanted, running, failures := maps.Clone(before), map[int64]*listener{}, map[int64]string{}
	for _, each := range wanted {
		l, err := s.keepRunning(each, before[each.ID], bound[each.ID])
		if err != nil {
			if failures[each.ID] = fault.From(err).Message; failedBefore[each.ID] != failures[each.ID] {
				s.cfg.Log.Warn("a syslog listener is closed", "address", each.Address, "protocol", each.Protocol, "err", err)
			}
			continue
		}
		if running[each.ID] = l; l == before[each.ID] {
			delete(unwanted, each.ID)
		}
		l.logDrops()
	}
	s.mu.Lock()
	s.running, s.failures = running, failures
	for _, l := range unwanted {
		s.ofStopped.add(l)
	}
	s.mu.Unlock()
	var stopping sync.WaitGroup
	for _, l := range unwanted {
		stopping.Go(l.stop)
	}
	stopping.Wait()
}

func (s *Service) keepRunning(wanted stored, l *listener, bound socket) (*listener, error) {
	if wanted.TableDropped {
		return nil, fault.New(fault.NotFound, "Its table has been deleted. Restore that, or choose another.")
	}
	next, err := s.compile(wanted)
	if err != nil {
		return nil, err
	}
	if l != nil && bound == nil {
		l.change(next)
		return l, nil
	}
	if bound == nil {
		if bound, err = bind(wanted.Protocol, wanted.Address); err != nil {
			return nil, err
		}
	}
	return startListener(s.cfg, bound, next), nil
}

// state returns maps that are replaced, and never changed.
func (s *Service) state() (running map[int64]*listener, failures map[int64]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running, s.failures
}

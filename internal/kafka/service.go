// Package kafka reads topics into tables. Administrators register brokers and say which teams may read which
// topics; an owner attaches one to a table; and a consumer for each commits only what is on disk.
package kafka

import (
	"context"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

// reconcileEvery is how soon a consumer follows a change to its table, such as a drop or a handover.
const reconcileEvery = time.Second

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Ingest  *ingest.Service
	Secrets *secrets.Box
	// Node names this data folder.
	Node string
	Log  *slog.Logger
	Now  func() time.Time
}

// Service keeps the brokers and topics, and runs a consumer for each topic.
type Service struct {
	cfg   Config
	plans *metadb.Cache[struct{}, map[int64]plan]

	// reconciling guards stopped, and lets one caller at a time start and stop consumers.
	reconciling sync.Mutex
	stopped     bool
	consumers   sync.Map // topic id to *consumer
}

// plan is all that a consumer depends on. When it changes, the consumer starts again.
type plan struct {
	topic  models.Topic
	broker models.Broker
	table  string
	// allowed is whether the table's team may read the topic.
	allowed bool
}

// New returns a Service, which reads nothing until it is started.
func New(cfg Config) *Service {
	s := &Service{cfg: cfg}
	s.plans = metadb.NewCache(cfg.Meta, s.loadPlans)
	return s
}

// Start runs the consumers until stop, which commits what they have stored.
func (s *Service) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			s.reconcile(ctx)
			Pause(ctx, reconcileEvery)
		}
	})
	return func() {
		cancel()
		running.Wait()
		s.reconciling.Lock()
		defer s.reconciling.Unlock()
		s.stopped = true
		s.stopAllBut(nil)
	}
}

// Pause waits, unless ctx ends first.
func Pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// reconcile makes the consumers match the records.
func (s *Service) reconcile(ctx context.Context) {
	s.reconciling.Lock()
	defer s.reconciling.Unlock()
	if s.stopped {
		return
	}
	plans, err := s.plans.Get(context.WithoutCancel(ctx), struct{}{})
	if err != nil {
		s.cfg.Log.Error("the Kafka topics cannot be listed", "err", err)
		return
	}
	s.stopAllBut(plans)
	for id, p := range plans {
		if _, running := s.consumers.Load(id); !running && p.allowed {
			s.consumers.Store(id, startConsumer(s.cfg, p))
		}
	}
}

func (s *Service) stopAllBut(plans map[int64]plan) {
	var stopping sync.WaitGroup
	defer stopping.Wait()
	for id, running := range s.consumers.Range {
		if c := running.(*consumer); !reflect.DeepEqual(c.plan, plans[id.(int64)]) {
			s.consumers.Delete(id)
			stopping.Go(c.stop)
		}
	}
}

func (s *Service) loadPlans(ctx context.Context, _ struct{}) (map[int64]plan, error) {
	var topics []struct {
		models.Topic
		TableName string
		TeamID    int64
	}
	err := s.cfg.Meta.Read(ctx).Raw(`SELECT topics.*, tables.name AS table_name, team_id
		FROM topics JOIN tables ON tables.id = table_id AND dropped_at IS NULL`).Scan(&topics).Error
	if err != nil || len(topics) == 0 {
		return nil, err
	}
	brokers, err := loadBrokers(s.cfg.Meta.Read(ctx))
	plans := map[int64]plan{}
	for _, topic := range topics {
		for _, broker := range brokers {
			if broker.ID == topic.BrokerID {
				plans[topic.ID] = plan{topic.Topic, broker.Broker, topic.TableName, matchesAny(broker.patternsOf(topic.TeamID), topic.Name)}
			}
		}
	}
	return plans, err
}

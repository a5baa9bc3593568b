package lookups

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

const (
	// reconcileEvery is how soon the reading of a topic follows a change to its table, broker or rights.
	reconcileEvery = 500 * time.Millisecond
	retryAfter     = 3 * time.Second
)

// feeds reads the tables' topics.
type feeds struct {
	problems sync.Map // lookup id to text
}

// feedPlan is all that the reading of a topic depends on. refusal is why the team may not read it.
type feedPlan struct {
	feed    kafka.Feed
	refusal string
}

type runningFeed struct {
	plan feedPlan
	stop func()
}

func (f *feeds) problemOf(id int64) string {
	problem, _ := f.problems.Load(id)
	text, _ := problem.(string)
	return text
}

// Start reads the tables' topics until stop.
func (s *Service) Start(brokers *kafka.Service) (stop func()) {
	plans, running := metadb.NewCache(s.cfg.Meta, s.loadPlans), map[int64]runningFeed{}
	return kafka.Spawn(context.Background(), func(ctx context.Context) {
		for ; ctx.Err() == nil; kafka.Pause(ctx, reconcileEvery) {
			if wanted, err := plans.Get(context.WithoutCancel(ctx), struct{}{}); err != nil {
				s.cfg.Log.Error("the topics of lookup tables cannot be listed", "err", err)
			} else {
				s.reconcile(ctx, brokers, wanted, running)
			}
		}
		s.reconcile(ctx, brokers, nil, running)
	})
}

func (s *Service) loadPlans(ctx context.Context, _ struct{}) (map[int64]feedPlan, error) {
	var tables []models.Lookup
	err := s.cfg.Meta.Read(ctx).Joins("Team").Find(&tables, "topic != ''").Error
	plans := map[int64]feedPlan{}
	for _, table := range tables {
		feed, refusal := kafka.FeedFor(s.cfg.Meta.Read(ctx), table.Team, table.Broker, table.Topic)
		plans[table.ID] = feedPlan{feed, kafka.Explain(refusal)}
	}
	return plans, err
}

func (s *Service) reconcile(ctx context.Context, brokers *kafka.Service, wanted map[int64]feedPlan, running map[int64]runningFeed) {
	for id, feed := range running {
		if !reflect.DeepEqual(feed.plan, wanted[id]) {
			feed.stop()
			delete(running, id)
			s.feeds.problems.Delete(id)
		}
	}
	for id, plan := range wanted {
		if _, started := running[id]; started {
			continue
		}
		s.feeds.problems.Store(id, plan.refusal)
		running[id] = runningFeed{plan, kafka.Spawn(ctx, func(ctx context.Context) {
			for ; plan.refusal == "" && ctx.Err() == nil; kafka.Pause(ctx, retryAfter) {
				if err := s.follow(ctx, brokers, id, plan.feed); ctx.Err() == nil && kafka.Explain(err) != s.feeds.problemOf(id) {
					s.cfg.Log.Warn("the topic of a lookup table is not being read", "lookup", id, "err", err)
					s.feeds.problems.Store(id, kafka.Explain(err))
				}
			}
		})}
	}
}

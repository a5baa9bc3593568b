package kafka

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

const (
	watchEvery   = 2 * time.Second
	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 15 * time.Second
)

// Status says how the reading of a topic goes.
type Status struct {
	// Problem is why nothing is read just now. Reading goes on by itself once it is cured.
	Problem string `json:"problem,omitempty"`
	Group   string `json:"group,omitempty"`
	// Lag counts the offsets that are not committed yet. It is nil while the broker does not say.
	Lag        *int64      `json:"lag"`
	Partitions []Partition `json:"partitions,omitempty"`
}

// Partition is how far one is read.
type Partition struct {
	Partition int32 `json:"partition"`
	// Offset is that of the next message to store, and End that of the next to be produced.
	Offset int64 `json:"offset"`
	End    int64 `json:"end"`
	Lag    int64 `json:"lag"`
}

// consumer reads one topic into one table. It watches the broker, and keeps a session running for the topic that it finds there.
type consumer struct {
	cfg  Config
	plan plan
	stop func()

	mu     sync.Mutex
	status Status
	// readProblem is why the last session ended, until one stores something.
	readProblem string
}

func startConsumer(cfg Config, p plan) *consumer {
	c := &consumer{cfg: cfg, plan: p}
	c.stop = Spawn(context.Background(), c.watch)
	return c
}

// Spawn runs work in the background. Stop cancels it, and waits for it.
func Spawn(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

func (c *consumer) currentStatus() Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := c.status
	status.Problem = cmp.Or(status.Problem, c.readProblem)
	return status
}

// note sets one of the problems, and logs it if it is new.
func (c *consumer) note(problem *string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && explain(err) != *problem {
		c.cfg.Log.Warn("a Kafka topic is not being read", "table", c.plan.table, "broker", c.plan.broker.Name, "topic", c.plan.topic.Name, "err", err)
	}
	*problem = explain(err)
}

func (c *consumer) watch(ctx context.Context) {
	client, err := connect(c.plan.broker, c.cfg.Secrets, kgo.RequestRetries(1))
	if err != nil {
		c.note(&c.status.Problem, err)
		return
	}
	defer client.Close()
	watcher := &watcher{consumer: c, client: client, admin: kadm.NewClient(client), stopReading: func() {}}
	defer func() { watcher.stopReading() }()
	for ; ctx.Err() == nil; Pause(ctx, watchEvery) {
		partitions, err := watcher.look(ctx)
		if ctx.Err() == nil {
			c.note(&c.status.Problem, err)
			c.show(watcher.group, partitions)
		}
	}
}

func (c *consumer) show(group string, partitions []Partition) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status.Group, c.status.Partitions, c.status.Lag = group, partitions, nil
	if len(partitions) > 0 {
		c.status.Lag = new(int64)
	}
	for _, partition := range partitions {
		*c.status.Lag += partition.Lag
	}
}

// groupFor gives a topic that is deleted and made anew a new group, and so no offset or claim of the old one.
func (c *consumer) groupFor(id kadm.TopicID) string {
	return fmt.Sprintf("%s.%s.%012x", c.plan.broker.GroupPrefix, c.plan.topic.Name, xxhash.Sum64String(c.plan.topic.GroupSeed+id.String())>>16)
}

// sequenceKey names a partition in the ledger.
func (c *consumer) sequenceKey(group string, partition int32) string {
	return fmt.Sprintf("kafka %s %s %d", c.plan.broker.Name, group, partition)
}

// keepReading starts a new session whenever one fails. That reads on from the last commit, and the ledger leaves
// out what was stored since. So a pause holds no messages in memory, and keeps no other member of the group waiting.
func (c *consumer) keepReading(ctx context.Context, id kadm.TopicID) {
	for backoff := firstBackoff; ctx.Err() == nil; backoff = min(2*backoff, maxBackoff) {
		s := &session{consumer: c, topicID: id, group: c.groupFor(id)}
		if err := s.run(ctx); ctx.Err() == nil {
			c.note(&c.readProblem, err)
		}
		if s.stored {
			backoff = firstBackoff
		}
		Pause(ctx, backoff)
	}
}

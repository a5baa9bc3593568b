package kafka

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// feedCheckEvery is how soon a feed notices new partitions, a topic that is made anew, or a broker that is away.
const feedCheckEvery = 5 * time.Second

// Feed is a topic whose reader keeps its own place, and so needs no consumer group.
type Feed struct {
	broker models.Broker
	topic  string
}

// FeedFor returns a topic that a team may read. It equals an earlier one for as long as the broker's settings do.
func FeedFor(db *gorm.DB, team models.Team, broker, topic string) (Feed, error) {
	if !isName(topic) {
		return Feed{}, badTopicName()
	}
	found, err := brokerFor(db, team, broker, topic)
	return Feed{found, topic}, err
}

// Is reports whether the feed is that topic of that broker.
func (f Feed) Is(broker, topic string) bool { return f.broker.Name == broker && f.topic == topic }

// Explain says why a topic is not read, in words for the members of a team.
func Explain(err error) string { return explain(err) }

// Follow hands store the topic's messages after a place, and the place after them, until ctx ends or something fails.
// While all is well and there are no messages, it calls store with none now and then.
func (s *Service) Follow(ctx context.Context, feed Feed, place models.TopicProgress, store func([]*kgo.Record, models.TopicProgress) error) error {
	client, err := connect(feed.broker, s.cfg.Secrets, kgo.RequestRetries(1), kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.FetchMaxWait(time.Second),
		kgo.FetchMaxBytes(fetchBytes), kgo.FetchMaxPartitionBytes(partitionBytes), kgo.MaxDecompressBatchBytes(maxBatchBytes))
	if err != nil {
		return err
	}
	defer client.Close()
	f := &follower{client: client, topic: feed.topic, place: place}
	f.place.Next = maps.Clone(place.Next)
	for ctx.Err() == nil {
		if err := f.check(ctx); err != nil {
			return err
		}
		polling, cancel := context.WithTimeout(ctx, feedCheckEvery)
		for err = store(nil, f.place); err == nil && polling.Err() == nil; {
			err = f.poll(polling, store)
		}
		if cancel(); err != nil {
			return err
		}
	}
	return nil
}

type follower struct {
	client  *kgo.Client
	topic   string
	place   models.TopicProgress
	reading []int32
}

// check starts to read the partitions that are new.
func (f *follower) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	cluster, err := kadm.NewClient(f.client).Metadata(ctx, f.topic)
	topic, found := cluster.Topics[f.topic]
	switch {
	case err != nil:
		return err
	case !found:
		return kerr.UnknownTopicOrPartition
	case topic.Err != nil:
		return topic.Err
	case topic.ID.String() != f.place.TopicID && f.reading != nil:
		return fault.New(fault.Busy, "The topic has been made anew, and is about to be read from its start.")
	case topic.ID.String() != f.place.TopicID || f.place.Next == nil:
		f.place = models.TopicProgress{TopicID: topic.ID.String(), Next: map[int32]int64{}}
	}
	starts := map[int32]kgo.Offset{}
	for _, number := range topic.Partitions.Numbers() {
		if !slices.Contains(f.reading, number) {
			f.reading, starts[number] = append(f.reading, number), kgo.NewOffset().AtStart()
			if next, begun := f.place.Next[number]; begun {
				starts[number] = kgo.NewOffset().At(next)
			}
		}
	}
	if len(starts) > 0 {
		f.client.AddConsumePartitions(map[string]map[int32]kgo.Offset{f.topic: starts})
	}
	return nil
}

func (f *follower) poll(ctx context.Context, store func([]*kgo.Record, models.TopicProgress) error) error {
	fetches := f.client.PollFetches(ctx)
	if messages := fetches.Records(); len(messages) > 0 {
		for _, message := range messages {
			f.place.Next[message.Partition] = message.Offset + 1
		}
		if err := store(messages, f.place); err != nil {
			return err
		}
	}
	for _, failure := range fetches.Errors() {
		if ctx.Err() == nil || !errors.Is(failure.Err, ctx.Err()) {
			return failure.Err
		}
	}
	return nil
}

package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
)

const (
	// A fetch is counted as it is sent, and compressed logs are some ten times that in memory.
	fetchBytes     = 8 << 20
	partitionBytes = 4 << 20
	// maxBatchBytes bounds what one of a producer's batches may expand to.
	maxBatchBytes = 128 << 20
	// maxWriting is how many partitions are written at once, and so can share an insert.
	maxWriting  = 32
	commitEvery = 500 * time.Millisecond
	commitWait  = 3 * time.Second
)

// session is one membership of the consumer group. It marks a message for commit only once it is on disk.
type session struct {
	*consumer
	topicID kadm.TopicID
	group   string
	client  *kgo.Client
	// stored is set once a whole poll has been.
	stored bool
}

func (s *session) options() []kgo.Opt {
	start := kgo.NewOffset().AtStart()
	if s.plan.topic.Start == Latest { // the end itself would move with each restart before the first commit
		start = kgo.NewOffset().AfterMilli(s.plan.topic.AttachedAt.UnixMilli())
	}
	return []kgo.Opt{
		kgo.ConsumerGroup(s.group), kgo.ConsumeTopics(s.plan.topic.Name), kgo.ConsumeStartOffset(start), kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.AutoCommitMarks(), kgo.AutoCommitInterval(commitEvery), kgo.BlockRebalanceOnPoll(),
		// After a crash, the same instance need not wait for its old membership to time out.
		kgo.InstanceID("logbay-" + s.cfg.Node),
		// A transaction's marker has an offset too, and the lag would never reach zero without it.
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.KeepControlRecords(),
		kgo.FetchMaxBytes(fetchBytes), kgo.FetchMaxPartitionBytes(partitionBytes), kgo.MaxDecompressBatchBytes(maxBatchBytes),
		kgo.FetchMaxWait(time.Second), kgo.MetadataMaxAge(30 * time.Second),
	}
}

func (s *session) run(ctx context.Context) (err error) {
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	if s.client, err = connect(s.plan.broker, s.cfg.Secrets, append(s.options(), kgo.WithContext(life))...); err != nil {
		return err
	}
	defer func() {
		defer time.AfterFunc(commitWait, kill).Stop() // a broker that is away must not hold up a stop
		_ = s.client.CommitMarkedOffsets(life)        // the ledger covers what is read again
		s.client.CloseAllowingRebalance()
	}()
	for {
		// An idle topic shows that an earlier problem is over by giving no error for a while.
		polling, cancel := context.WithTimeout(ctx, maxBackoff)
		fetches := s.client.PollFetches(polling)
		if cancel(); ctx.Err() != nil {
			return nil
		}
		if err := s.storeAll(ctx, fetches); err != nil {
			return err
		}
		s.stored = true
		s.note(&s.readProblem, nil)
		s.client.AllowRebalance()
	}
}

func (s *session) storeAll(ctx context.Context, fetches kgo.Fetches) error {
	var writing errgroup.Group
	writing.SetLimit(maxWriting)
	// A partition is in a poll twice only if its leader has moved, and its order must hold even then.
	records, failures := map[int32][]*kgo.Record{}, []error{}
	fetches.EachTopic(func(topic kgo.FetchTopic) {
		if topic.TopicID != ([16]byte{}) && topic.TopicID != s.topicID {
			failures = append(failures, kerr.UnknownTopicID) // the watcher starts a session for the new topic
			return
		}
		for _, partition := range topic.Partitions {
			if len(partition.Records) > 0 {
				records[partition.Partition] = append(records[partition.Partition], partition.Records...)
			}
			if partition.Err != nil && !errors.Is(partition.Err, context.DeadlineExceeded) {
				failures = append(failures, partition.Err)
			}
		}
	})
	for _, messages := range records {
		writing.Go(func() error { return s.store(ctx, messages, readMessages(messages)) })
	}
	if err := writing.Wait(); err != nil {
		return err
	}
	for _, failure := range failures {
		if batch, ok := errors.AsType[*kgo.ErrDecompressTooLarge](failure); ok {
			if err := s.passOver(ctx, batch); err != nil {
				return err
			}
		}
	}
	return cmp.Or(failures...)
}

// store writes consecutive messages of one partition.
func (s *session) store(ctx context.Context, messages []*kgo.Record, read ingest.Decoder) error {
	first, last := messages[0], messages[len(messages)-1]
	sequence := &ingest.Sequence{Key: s.sequenceKey(s.group, first.Partition), From: first.Offset, Oldest: first.Timestamp.UnixMilli()}
	sequence.Newest = sequence.Oldest
	for _, message := range messages {
		at := message.Timestamp.UnixMilli()
		sequence.Oldest, sequence.Newest = min(sequence.Oldest, at), max(sequence.Newest, at)
	}
	topic := s.plan.topic
	result, err := s.cfg.Ingest.Ingest(ctx, access.Source(topic.TableID), ingest.Request{
		Table: s.plan.table, Domain: topic.Domain, DefaultDomain: topic.Name, Via: "kafka", Source: s.plan.broker.Name + "/" + topic.Name,
		Sequence: sequence, Body: http.NoBody, Decode: read,
	})
	if err != nil {
		return fault.Wrap(err, fault.Busy, "%s", fault.From(err).Message)
	}
	if result.OverQuota != nil {
		return fault.New(fault.Limited, "%s", result.OverQuota.Reason)
	}
	s.client.MarkCommitRecords(last)
	return nil
}

func readMessages(messages []*kgo.Record) ingest.Decoder {
	return func(_ io.Reader, opts decode.Options, emit func(*decode.Line) error) ([]string, error) {
		reader := decode.NewMessages(opts, emit)
		for _, message := range messages {
			if !message.Attrs.IsControl() {
				if err := reader.Read(int(message.Offset), message.Value, message.Timestamp); err != nil {
					return nil, err
				}
			}
		}
		return nil, nil
	}
}

// passOver rejects a batch that cannot be unpacked, so that the next session begins after it.
func (s *session) passOver(ctx context.Context, batch *kgo.ErrDecompressTooLarge) error {
	last := &kgo.Record{Topic: batch.Topic, Partition: batch.Partition, Offset: batch.NextOffset - 1, LeaderEpoch: batch.Epoch}
	reason := fmt.Sprintf("The messages %d to %d of partition %d are one batch, which expands to over %d MiB.", batch.Offset, last.Offset, batch.Partition, maxBatchBytes>>20)
	err := s.store(ctx, []*kgo.Record{last}, func(_ io.Reader, _ decode.Options, emit func(*decode.Line) error) ([]string, error) {
		return nil, emit(&decode.Line{Number: int(last.Offset), Rejected: reason})
	})
	if err != nil {
		return err
	}
	return s.client.CommitRecords(ctx, last) // a mark is lost on a partition that has given no message yet
}

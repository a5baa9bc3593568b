package kafka

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// watcher is a consumer's view of the broker, on a connection of its own, so that the lag is known while nothing is read.
type watcher struct {
	*consumer
	client *kgo.Client
	admin  *kadm.Client

	group       string
	stopReading func()
	// released is how far the ledger has been told that each partition is committed.
	released map[string]int64
}

// look starts the reading once the topic exists, and again if it is made anew. It returns how far that has got.
func (w *watcher) look(ctx context.Context) ([]Partition, error) {
	asking, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	name := w.plan.topic.Name
	cluster, err := w.admin.Metadata(asking, name)
	if err != nil {
		return nil, err
	}
	topic, found := cluster.Topics[name]
	if !found || errors.Is(topic.Err, kerr.UnknownTopicOrPartition) {
		// Where topics have no ids, a session would carry its offsets over to the next one of this name.
		w.stopReading()
		w.group = ""
		return nil, kerr.UnknownTopicOrPartition
	}
	if topic.Err != nil {
		return nil, topic.Err
	}
	if group := w.groupFor(topic.ID); group != w.group {
		w.stopReading()
		w.client.PurgeTopicsFromClient(name)
		w.note(&w.readProblem, nil)
		if w.group, w.released = group, map[string]int64{}; !w.plan.topic.Paused {
			w.stopReading = Spawn(ctx, func(ctx context.Context) { w.keepReading(ctx, topic.ID) })
		}
	}
	commits, err := w.admin.FetchOffsets(asking, w.group)
	if err := cmp.Or(err, commits.Error()); err != nil && !errors.Is(err, kerr.GroupIDNotFound) { // it has not joined yet
		return nil, err
	}
	if err := w.release(ctx, commits[name]); err != nil {
		return nil, err
	}
	return w.lag(asking, topic.Partitions.Numbers(), commits)
}

func (w *watcher) release(ctx context.Context, commits map[int32]kadm.OffsetResponse) error {
	moved := map[string]int64{}
	for partition, commit := range commits {
		if key := w.sequenceKey(w.group, partition); commit.At > w.released[key] {
			moved[key] = commit.At
		}
	}
	err := w.cfg.Catalog.ReleaseClaims(ctx, w.plan.topic.TableID, moved)
	if err == nil {
		maps.Copy(w.released, moved)
	}
	return err
}

func (w *watcher) lag(ctx context.Context, numbers []int32, commits kadm.OffsetResponses) ([]Partition, error) {
	topic := w.plan.topic
	starts, err := w.admin.ListStartOffsets(ctx, topic.Name)
	firsts := starts // where a partition without a commit begins
	if err == nil && topic.Start == Latest && len(commits[topic.Name]) < len(numbers) {
		firsts, err = w.admin.ListOffsetsAfterMilli(ctx, topic.AttachedAt.UnixMilli(), topic.Name)
	}
	if err != nil {
		return nil, err
	}
	ends, err := w.admin.ListCommittedOffsets(ctx, topic.Name)
	if err := cmp.Or(err, starts.Error(), firsts.Error(), ends.Error()); err != nil {
		return nil, err
	}
	var partitions []Partition
	for _, number := range numbers {
		offset, end := firsts[topic.Name][number].Offset, ends[topic.Name][number].Offset
		if commit, found := commits.Lookup(topic.Name, number); found && commit.At >= 0 {
			offset = max(commit.At, starts[topic.Name][number].Offset)
		}
		partitions = append(partitions, Partition{number, offset, end, max(0, end-offset)})
	}
	return partitions, nil
}

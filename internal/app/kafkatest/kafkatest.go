// Package kafkatest runs a fake Kafka cluster for a test, and attaches its topic to a table.
package kafkatest

import (
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/kafka"
)

// The cluster's topic, and the table that it is attached to.
const (
	Topic      = "app.logs"
	Partitions = 3
	Table      = "logs"
	TopicsPath = "/tables/" + Table + "/topics"
	BrokerPath = "/brokers/main"
)

// Cluster has two nodes and one topic.
type Cluster struct {
	*kfake.Cluster
	// Numbered is how many messages ProduceNumbered has made.
	Numbered int

	t testing.TB
}

// Start returns a Cluster that lasts as long as the test. Start it before Logbay, so that it stops after it.
func Start(t testing.TB, options ...kfake.Opt) *Cluster {
	cluster, err := kfake.NewCluster(append(options, kfake.NumBrokers(2), kfake.SeedTopics(Partitions, Topic))...)
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	return &Cluster{Cluster: cluster, t: t}
}

// Client returns a client, which produces to the partition that a record names.
func (c *Cluster) Client(options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(c.ListenAddrs()...), kgo.DefaultProduceTopic(Topic), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerBatchMaxBytes(1 << 20),
	}, options...)...)
	require.NoError(c.t, err)
	c.t.Cleanup(client.Close)
	return client
}

// Produce returns once the cluster has the records.
func (c *Cluster) Produce(records []*kgo.Record, options ...kgo.Opt) {
	client := c.Client(options...)
	defer client.Close()
	require.NoError(c.t, client.ProduceSync(c.t.Context(), records...).FirstErr())
}

// ProduceNumbered spreads messages over the partitions, two domains and three days, so that a write can half succeed.
func (c *Cluster) ProduceNumbered(count int, options ...kgo.Opt) {
	records := make([]*kgo.Record, count)
	for i := range records {
		n := c.Numbered + i
		records[i] = &kgo.Record{
			Partition: int32(n % Partitions), Value: fmt.Appendf(nil, `{"ts":%d,"domain":"d%d","n":%d}`, time.Now().Unix()-int64(n%5%3*86_400), n%2, n),
		}
	}
	c.Produce(records, options...)
	c.Numbered += count
}

// Register sends the cluster's settings, with more of them, and lets the team read its topic.
func (c *Cluster) Register(admin apptest.Client, more map[string]any) apptest.Answer {
	settings := map[string]any{"addresses": c.ListenAddrs(), "teams": map[string][]string{apptest.Team: {"app.*"}}}
	maps.Copy(settings, more)
	return admin.Call(c.t, http.MethodPut, BrokerPath, settings)
}

// Attach registers the cluster, and attaches its topic.
func (c *Cluster) Attach(admin apptest.Client, settings map[string]any) {
	c.Register(admin, settings).Want(c.t, http.StatusCreated)
	admin.Call(c.t, http.MethodPost, TopicsPath, map[string]any{"broker": "main", "topic": Topic}).Want(c.t, http.StatusCreated)
}

// Await waits until the attached topic passes a check.
func (c *Cluster) Await(as apptest.Client, check func(*assert.CollectT, kafka.Topic)) {
	c.t.Helper()
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		var topics kafka.Topics
		as.Call(t, http.MethodGet, TopicsPath, nil).Want(t, http.StatusOK).Decode(t, &topics)
		require.Len(t, topics.Attached, 1)
		check(t, topics.Attached[0])
	}, time.Minute, 50*time.Millisecond)
}

// AwaitLag waits until the topic has that lag, and a problem with those words.
func (c *Cluster) AwaitLag(as apptest.Client, words string, lag *int64) {
	c.t.Helper()
	c.Await(as, func(t *assert.CollectT, topic kafka.Topic) {
		assert.Contains(t, topic.Problem, words)
		assert.Equal(t, lag, topic.Lag)
	})
}

// AwaitCommitted waits until so many offsets are committed, and there are no more.
func (c *Cluster) AwaitCommitted(as apptest.Client, offsets int) {
	c.t.Helper()
	c.Await(as, func(t *assert.CollectT, topic kafka.Topic) {
		committed := 0
		for _, partition := range topic.Partitions {
			committed += int(partition.Offset)
		}
		assert.Equal(t, offsets, committed, topic.Problem)
		assert.Equal(t, new(int64(0)), topic.Lag)
		assert.Empty(t, topic.Problem)
	})
}

// AwaitLines waits until the table has at least so many lines.
func (c *Cluster) AwaitLines(as apptest.Client, lines int) {
	c.t.Helper()
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		assert.GreaterOrEqual(t, as.Search(t, Table, "", "limit", "1").Total, lines)
	}, time.Minute, 50*time.Millisecond)
}

// WantEachOnce fails unless the table has every numbered message, and none twice.
func (c *Cluster) WantEachOnce(as apptest.Client) {
	c.t.Helper()
	rows, distinct := as.AllRows(c.t, Table, "n:*", "limit", "10000"), map[any]bool{}
	for _, row := range rows {
		distinct[row["n"]] = true
	}
	assert.Equal(c.t, [2]int{c.Numbered, c.Numbered}, [2]int{len(distinct), len(rows)}, "distinct and all lines")
}

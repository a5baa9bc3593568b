package kafka_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/app/kafkatest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/internal/kafka"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// start runs the test beside the others, as they mostly wait for timers.
func start(t *testing.T, options ...kfake.Opt) (*kafkatest.Cluster, *apptest.Bay) {
	t.Parallel()
	cluster, bay := kafkatest.Start(t, options...), apptest.New(t)
	bay.Admin.CreateTable(t, kafkatest.Table, nil)
	return cluster, bay
}

// dropCommits has the cluster hang up on every commit, until the result is set to false.
func dropCommits(cluster *kafkatest.Cluster) *atomic.Bool {
	var dropping atomic.Bool
	dropping.Store(true)
	cluster.ControlKey(kmsg.OffsetCommit.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		return nil, os.ErrClosed, dropping.Load()
	})
	return &dropping
}

func TestNoMessageBlocksItsPartition(t *testing.T) {
	cluster, bay := start(t)
	hourAgo := time.Now().Add(-time.Hour).Truncate(time.Second).UTC()
	deep := strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40)
	var records []*kgo.Record
	for _, value := range []string{
		`{"@metadata":{"beat":"filebeat"},"host":{"name":"web-1"},"message":"{\"level\":\"warn\",\"msg\":\"inner\",\"service\":\"shop\"}"}`,
		"first\n\tsecond\n", "level=error msg=failed", `{"cut":`, "bytes \xff", deep, "", `{"time":"2001-01-01"}`, strings.Repeat("x", 5<<20), "last",
	} {
		records = append(records, &kgo.Record{Value: []byte(value), Timestamp: hourAgo})
	}
	large := []kgo.Opt{kgo.ProducerBatchMaxBytes(200 << 20), kgo.BrokerMaxWriteBytes(200 << 20), kgo.ProducerBatchCompression(kgo.ZstdCompression())}
	cluster.Produce([]*kgo.Record{{Value: make([]byte, 129<<20)}}, large...)
	cluster.Produce(records, large...)
	undone := cluster.Client(kgo.TransactionalID("undone"))
	require.NoError(t, undone.BeginTransaction())
	require.NoError(t, undone.ProduceSync(t.Context(), kgo.StringRecord("never happened")).FirstErr())
	require.NoError(t, undone.EndTransaction(t.Context(), kgo.TryAbort))
	cluster.Attach(bay.Admin, nil)
	cluster.AwaitCommitted(bay.Admin, 1+len(records)+2)

	rows := bay.Admin.Search(t, "logs", "", "order", "asc").Rows
	var messages []any
	for _, row := range rows {
		messages = append(messages, row["message"])
		assert.Equal(t, hourAgo.Format(time.RFC3339), row["timestamp"], "a line without a time gets its message's")
	}
	require.Equal(t, []any{"inner", "first\n\tsecond", "level=error msg=failed", `{"cut":`, "bytes \ufffd", deep, "last"}, messages)
	assert.Subset(t, rows[0], object{"host": "web-1", "level": "warn", "domain": "shop"})
	assert.NotContains(t, rows[0], "@metadata.beat")
	assert.Equal(t, kafkatest.Topic, rows[1]["domain"])
	assert.Equal(t, "error", rows[2]["level"])

	var rejected flow.RejectedLines
	bay.Admin.Call(t, http.MethodGet, "/tables/logs/rejected", nil).Decode(t, &rejected)
	require.Len(t, rejected.Lines, 3)
	assert.Equal(t, flow.Origin{Via: "kafka", Kind: "bound", Name: "main/app.logs"}, rejected.Lines[0].Source)
	for i, words := range []string{"4 MiB", "older than the retention", "over 128 MiB"} {
		assert.Contains(t, rejected.Lines[i].Reason, words)
	}
}

func TestWhatIsReadAgainIsNotStoredAgainEvenDaysLater(t *testing.T) {
	cluster, bay := start(t)
	dropping := dropCommits(cluster)
	cluster.ProduceNumbered(300)
	cluster.Attach(bay.Admin, nil)
	cluster.AwaitLines(bay.Admin, 300)
	bay.Advance(48 * time.Hour)
	require.NoError(t, bay.RunJobs(t.Context()))
	bay.Restart(t)
	cluster.ProduceNumbered(100)
	cluster.AwaitLines(bay.Admin, 400)
	cluster.AwaitLag(bay.Admin, "", new(int64(400)))

	dropping.Store(false)
	cluster.AwaitCommitted(bay.Admin, 400)
	cluster.WantEachOnce(bay.Admin)
	var claims int64
	require.NoError(t, bay.Records(t).Read(t.Context()).Table("claims").Count(&claims).Error)
	assert.Zero(t, claims, "the ledger forgets what is committed")
}

func TestATopicThatIsMadeAnewIsReadFromItsStart(t *testing.T) {
	for name, options := range map[string][]kfake.Opt{"with topic ids": nil, "without": {kfake.MaxVersions(kversion.V2_7_0())}} {
		t.Run(name, func(t *testing.T) {
			cluster, bay := start(t, options...)
			dropping := dropCommits(cluster) // so that the ledger still holds the old offsets
			cluster.ProduceNumbered(30)
			cluster.Attach(bay.Admin, nil)
			cluster.AwaitLines(bay.Admin, 30)
			admin := kadm.NewClient(cluster.Client())
			_, err := admin.DeleteTopic(t.Context(), kafkatest.Topic)
			require.NoError(t, err)
			cluster.AwaitLag(bay.Admin, "no such topic", nil)

			_, err = admin.CreateTopic(t.Context(), kafkatest.Partitions, 1, nil, kafkatest.Topic)
			require.NoError(t, err)
			cluster.ProduceNumbered(90)
			dropping.Store(false)
			cluster.AwaitCommitted(bay.Admin, 90)
			cluster.WantEachOnce(bay.Admin)
		})
	}
}

func TestAFullDiskAndAQuotaPauseAndDropNothing(t *testing.T) {
	cluster, bay := start(t)
	if time.Now().UTC().Hour() == 23 {
		bay.Advance(time.Hour) // a quota starts again at midnight
	}
	bay.Admin.Ingest(t, "logs", `{"domain":"d0"}`)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/limits", `{"domain_quotas": {"d0": 1}}`).Want(t, http.StatusOK)
	bay.Config.MinFreeDisk = 1 << 60
	bay.Restart(t)
	require.NoError(t, bay.RunJobs(t.Context()))
	cluster.ProduceNumbered(60)
	cluster.Attach(bay.Admin, nil)
	cluster.AwaitLag(bay.Admin, "nearly full", new(int64(60)))

	bay.Config.MinFreeDisk = 1
	bay.Restart(t)
	cluster.AwaitLag(bay.Admin, "daily quota", new(int64(60)))
	cluster.AwaitLines(bay.Admin, 31)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/limits", `{}`).Want(t, http.StatusOK)
	cluster.AwaitCommitted(bay.Admin, 60)
	cluster.WantEachOnce(bay.Admin)
}

func TestARebalanceLosesNothing(t *testing.T) {
	cluster, bay := start(t)
	dropping := dropCommits(cluster)
	cluster.ProduceNumbered(300)
	cluster.Attach(bay.Admin, nil)
	cluster.AwaitLines(bay.Admin, 300)
	var group string
	cluster.Await(bay.Admin, func(t *assert.CollectT, topic kafka.Topic) { group = topic.Group; assert.NotEmpty(t, group) })

	rival := cluster.Client(kgo.ConsumerGroup(group), kgo.ConsumeTopics(kafkatest.Topic), kgo.DisableAutoCommit())
	require.NotZero(t, rival.PollFetches(t.Context()).NumRecords(), "it has taken a partition")
	cluster.ProduceNumbered(300)
	rival.Close()
	cluster.AwaitLines(bay.Admin, 600)
	dropping.Store(false)
	cluster.AwaitCommitted(bay.Admin, 600)
	cluster.WantEachOnce(bay.Admin)
}

func TestLatestPauseAndDetach(t *testing.T) {
	cluster, bay := start(t)
	cluster.Produce([]*kgo.Record{{Value: []byte("before"), Timestamp: time.Now().Add(-time.Minute)}})
	cluster.Register(bay.Admin, nil).Want(t, http.StatusCreated)
	attach := func() string {
		var topic kafka.Topic
		request := object{"broker": "main", "topic": kafkatest.Topic, "start": "latest", "domain": "fixed"}
		bay.Admin.Call(t, http.MethodPost, kafkatest.TopicsPath, request).Want(t, http.StatusCreated).Decode(t, &topic)
		return fmt.Sprint(kafkatest.TopicsPath, "/", topic.ID)
	}
	path := attach()
	bay.Admin.Call(t, http.MethodPatch, path, object{"paused": true}).Want(t, http.StatusNoContent)
	cluster.ProduceNumbered(9)
	cluster.AwaitLag(bay.Admin, "", new(int64(9)))
	assert.Zero(t, bay.Admin.Search(t, "logs", "").Total)
	bay.Admin.Call(t, http.MethodPatch, path, object{"paused": false}).Want(t, http.StatusNoContent)
	cluster.AwaitLines(bay.Admin, 9)

	bay.Admin.Call(t, http.MethodDelete, path, nil).Want(t, http.StatusNoContent)
	cluster.ProduceNumbered(9)
	attach()
	cluster.AwaitCommitted(bay.Admin, 19)
	cluster.WantEachOnce(bay.Admin)
	assert.Zero(t, bay.Admin.Search(t, "logs", "domain!=fixed OR before").Total)
}

func TestKcatDelivers(t *testing.T) {
	if _, err := exec.LookPath("kcat"); err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "kcat is not installed")
		t.Skip("kcat is not installed")
	}
	cluster, bay := start(t)
	cluster.Attach(bay.Admin, nil)
	for _, codec := range []string{"none", "gzip", "snappy", "lz4", "zstd"} {
		var lines strings.Builder
		for range 200 {
			fmt.Fprintf(&lines, `{"n":%d,"level":"error","msg":"größe","codec":%q}`+"\n", cluster.Numbered, codec)
			cluster.Numbered++
		}
		kcat := exec.CommandContext(t.Context(), "kcat", "-P", "-b", cluster.ListenAddrs()[0], "-t", kafkatest.Topic, "-z", codec, "-X", "message.timeout.ms=30000")
		kcat.Stdin = strings.NewReader(lines.String())
		output, err := kcat.CombinedOutput()
		require.NoError(t, err, string(output))
	}
	cluster.AwaitCommitted(bay.Admin, 1000)
	cluster.WantEachOnce(bay.Admin)
	assert.Equal(t, 200, bay.Admin.Search(t, "logs", "level=error größe codec=zstd").Total)
}

package kafka_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/app/kafkatest"
	"github.com/logbay/logbay/internal/loggen"
)

const (
	benchLines   = 600_000
	requestLines = 10_000
	senders      = 4
)

// BenchmarkKafkaBesideIngest stores the same lines by the ingest call and from a topic, each into a new table.
// The topic's time includes joining its group, and the fake broker's work.
func BenchmarkKafkaBesideIngest(b *testing.B) {
	var all bytes.Buffer
	require.NoError(b, loggen.Services(&all, loggen.Options{Lines: benchLines, Seed: 1, End: time.Now(), Span: time.Hour}))
	lines := slices.Collect(bytes.Lines(all.Bytes()))
	var bodies [][]byte
	for some := range slices.Chunk(lines, requestLines) {
		bodies = append(bodies, bytes.Join(some, nil))
	}
	records := make([]*kgo.Record, len(lines))
	for i, line := range lines {
		records[i] = &kgo.Record{Partition: int32(i % kafkatest.Partitions), Value: bytes.TrimSpace(line)}
	}
	cluster, bay := kafkatest.Start(b), apptest.New(b)
	cluster.Produce(records)
	cluster.Register(bay.Admin, nil).Want(b, http.StatusCreated)
	ledger := bay.Records(b)

	var round int
	timed := func(send func(path string)) time.Duration {
		round++
		table := fmt.Sprint("logs", round)
		bay.Admin.CreateTable(b, table, nil)
		began := time.Now()
		send("/tables/" + table)
		for stored := 0; stored < len(lines); time.Sleep(10 * time.Millisecond) {
			require.NoError(b, ledger.Read(b.Context()).Raw(`SELECT coalesce(sum(lines), 0) FROM batches JOIN generations ON generations.id = generation_id
				JOIN tables ON tables.id = table_id WHERE tables.name = ? AND NOT open`, table).Scan(&stored).Error)
		}
		took := time.Since(began)
		require.Equal(b, len(lines), bay.Admin.Search(b, table, "", "limit", "1").Total)
		// Its merges must not run into the next round.
		_, err := bay.Engine(b).ExecContext(b.Context(), "SYSTEM STOP MERGES "+bay.Physical(b, table))
		require.NoError(b, err)
		return took
	}
	var plain, topic time.Duration
	for b.Loop() {
		plain += timed(func(path string) {
			var sending errgroup.Group
			sending.SetLimit(senders)
			for _, body := range bodies {
				sending.Go(func() error {
					_, err := bay.Admin.Try(b.Context(), http.MethodPost, path+"/ingest", bytes.NewReader(body), "Content-Type", "application/x-ndjson")
					return err
				})
			}
			require.NoError(b, sending.Wait())
		})
		topic += timed(func(path string) {
			bay.Admin.Call(b, http.MethodPost, path+"/topics", object{"broker": "main", "topic": kafkatest.Topic}).Want(b, http.StatusCreated)
		})
	}
	total := float64(b.N * len(lines))
	b.ReportMetric(total/plain.Seconds(), "ingest-lines/s")
	b.ReportMetric(total/topic.Seconds(), "kafka-lines/s")
	b.ReportMetric(100*plain.Seconds()/topic.Seconds(), "%-of-ingest")
}

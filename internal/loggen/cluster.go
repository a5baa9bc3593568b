package loggen

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Cluster writes the logs of a storage and batch cluster, in the manner of Hadoop's. All
// the detail is free text: a line has no fields beyond its time, level, service and host.
// Block and job numbers rise through the day, and each is mentioned a few times.
func Cluster(w io.Writer, o Options) error {
	g := &clusterLogs{dice: newDice(o.Seed)}
	g.newestBlock, g.newestJob = 1_000_000_000+g.IntN(1_000_000_000), 1000+g.IntN(1000)
	g.epoch = 1_700_000_000_000 + g.Int64N(100_000_000_000)
	var events []clusterEvent
	for _, event := range clusterEvents() {
		for range event.weight {
			events = append(events, event)
		}
	}
	return o.write(w, func(w io.Writer, timestamp string, _ float64) error {
		if g.IntN(8) == 0 {
			g.newestBlock += 1 + g.IntN(40)
		}
		if g.IntN(2000) == 0 {
			g.newestJob++
		}
		event := events[g.IntN(len(events))]
		host := fmt.Sprintf("rack%02d-node%02d", g.IntN(12), g.IntN(20))
		if event.service == "namenode" || event.service == "scheduler" {
			host = "master" + strconv.Itoa(g.IntN(2))
		}
		_, err := fmt.Fprintf(w, `{"timestamp":%q,"level":%q,"service":%q,"host":%q,"message":%q}`+"\n",
			timestamp, event.level, event.service, host, fill(event.template, g.value))
		return err
	})
}

type clusterEvent struct {
	weight                   int
	service, level, template string
}

func clusterEvents() []clusterEvent {
	return []clusterEvent{
		{1400, "datanode", "info", "[xceiver-{small}] store.Inbound: Accepting block {block} from {peer} on volume /mnt/disk{small}"},
		{1400, "datanode", "info", "[xceiver-{small}] store.Inbound: Block {block} finalized, {bytes} bytes written in {ms} ms, acknowledged to {peer}"},
		{900, "datanode", "info", "[xceiver-{small}] store.Outbound: Streamed {bytes} bytes of {block} at offset {bytes} to {peer} for {attempt}"},
		{500, "datanode", "info", "[reaper] store.Volumes: Unlinked /mnt/disk{small}/current/dir{count}/{block} after the lease ran out"},
		{200, "datanode", "debug", "[heartbeat] store.Reporter: Reported {count} volumes and {bytes} free bytes to {peer}"},
		{90, "datanode", "warn", "[xceiver-{small}] store.Inbound: Slow flush of block {block} took {ms} ms, over the threshold of 300 ms"},
		{50, "datanode", "error", "[xceiver-{small}] store.Outbound: Transfer of {block} to {peer} failed: java.net.SocketTimeoutException: no data within the timeout of {ms} ms{stack}"},
		{30, "datanode", "error", "[xceiver-{small}] store.Inbound: Pipeline for {block} broke at {peer}: java.io.IOException: connection reset by peer{stack}"},
		{2, "datanode", "error", "[scanner] store.Verifier: Bad checksum in block {block} at offset {bytes}, expected {hex} but read {hex}"},
		{800, "namenode", "info", "[handler-{count}] fs.Namespace: Allocated block {block} for {path} with replicas on {peer}, {peer}, {peer}"},
		{700, "namenode", "info", "[handler-{count}] fs.Audit: permitted user={user} from={peer} op={op} path={path}"},
		{250, "namenode", "info", "[monitor] fs.Redundancy: Asking {peer} to replicate {block} to {peer}"},
		{40, "namenode", "warn", "[monitor] fs.Redundancy: Replication of {block} is behind, with {small} copies pending for {count} s"},
		{15, "namenode", "error", "[handler-{count}] fs.Leases: User {user} holds no lease on {path}{stack}"},
		{1100, "executor", "info", "[worker-{small}] exec.Runner: Starting {attempt} on split {path} with {bytes} bytes of input"},
		{1100, "executor", "info", "[worker-{small}] exec.Runner: Completed {attempt} in {ms} ms, {bytes} records out"},
		{400, "executor", "debug", "[fetcher-{small}] exec.Shuffle: Fetched {count} segments of {attempt} from {peer} in {ms} ms"},
		{80, "executor", "warn", "[worker-{small}] exec.Sorter: Spilling {bytes} bytes to disk for {attempt}, pass {small}"},
		{20, "executor", "error", "[worker-{small}] exec.Runner: Lost {attempt}: java.lang.OutOfMemoryError: heap exhausted at {bytes} bytes{stack}"},
		{500, "scheduler", "info", "[dispatcher] sched.Queues: Granted {small} cores and {count} GB on {peer} to {attempt} in queue root.{user}"},
		{25, "scheduler", "warn", "[dispatcher] sched.Queues: Preempting {attempt}, retry {small} of 8, as queue root.{user} is over its share"},
		{350, "quorum", "info", "[commit] quorum.Sessions: Opened session 0x{hex} for {peer} with a timeout of {count}000 ms"},
		{45, "quorum", "warn", "[socket-{small}] quorum.Sessions: Dropping session 0x{hex} of {peer}: connection reset by peer"},
	}
}

type clusterLogs struct {
	dice
	newestBlock, newestJob int
	epoch                  int64
}

func (g *clusterLogs) value(kind string) string {
	switch kind {
	case "block":
		return "blk_" + strconv.Itoa(g.newestBlock-g.IntN(2)*g.IntN(5000))
	case "attempt":
		return fmt.Sprintf("attempt_%d_%d_m_%06d", g.epoch, g.newestJob-g.IntN(4), g.IntN(100))
	case "peer":
		return fmt.Sprintf("10.20.%d.%d:%d", g.IntN(12), 10+g.IntN(20), 32768+g.IntN(28000))
	case "path":
		return fmt.Sprintf("/warehouse/%s/batch=%d/part-%05d.parquet", g.value("user"), g.newestJob-g.IntN(50), g.IntN(2000))
	case "user":
		return g.pick([]string{"etl", "billing", "ads", "ranking", "finance", "research"})
	case "op":
		return g.pick([]string{"open", "open", "open", "stat", "stat", "create", "rename", "delete"})
	case "bytes":
		return strconv.Itoa(g.IntN(1 << 27))
	case "ms":
		return strconv.Itoa(int(g.latency() * 10))
	case "count":
		return strconv.Itoa(1 + g.IntN(64))
	case "hex":
		return fmt.Sprintf("%014x", g.Uint64()>>8)
	case "stack":
		var frames strings.Builder
		for range 3 + g.IntN(8) {
			class := g.pick([]string{"Channel", "Packet", "Responder", "Dispatcher", "Buffer"})
			fmt.Fprintf(&frames, "\n\tat org.example.cluster.%s.%s(%s.java:%d)", class, g.pick([]string{"run", "read", "write", "flush"}), class, g.IntN(900))
		}
		return frames.String()
	}
	return strconv.Itoa(1 + g.IntN(8))
}

package bench

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/pbnjay/memory"
)

func hardware() string {
	return fmt.Sprintf("%d cores of %s, %s of memory, %s/%s", runtime.GOMAXPROCS(0),
		cmp.Or(procValue("/proc/cpuinfo", "model name"), "an unnamed processor"), humanize.IBytes(memory.TotalMemory()), runtime.GOOS, runtime.GOARCH)
}

// processes are the folders under /proc of the server and of those that it started. There are none without /proc.
func (s *server) processes() (own string, children []string) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if procValue(folder+"/status", "PPid") == strconv.Itoa(s.pid) {
			children = append(children, folder)
		}
	}
	return fmt.Sprint("/proc/", s.pid), children
}

// peakMemory is the most that the server, and the processes it started, have had resident.
func (s *server) peakMemory() (own, children int64) {
	self, others := s.processes()
	for _, folder := range others {
		children += peakResident(folder + "/status")
	}
	return peakResident(self + "/status"), children
}

// processorTime is what the server and its children have used.
func (s *server) processorTime() (used time.Duration) {
	self, others := s.processes()
	for _, folder := range append(others, self) {
		used += processorTime(folder)
	}
	return used
}

func processorTime(folder string) (used time.Duration) {
	const tick, userField = 10 * time.Millisecond, 11
	stat, _ := os.ReadFile(folder + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	for _, field := range fields[min(userField, len(fields)):min(userField+2, len(fields))] {
		ticks, _ := strconv.Atoi(field)
		used += time.Duration(ticks) * tick
	}
	return used
}

// idleShare is how much of a core the server uses while nothing is asked of it.
func (s *server) idleShare(ctx context.Context, length time.Duration) (float64, error) {
	started, used := time.Now(), s.processorTime()
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return (s.processorTime() - used).Seconds() / time.Since(started).Seconds(), ctx.Err()
}

// awaitRest returns once the server has ended its merges, which shows in its use of the processors.
// Where that cannot be read, its folder must keep its size for settle.
func (s *server) awaitRest(ctx context.Context, settle time.Duration) error {
	const busy = time.Second / 8
	// The peer flushes every 5 s, and may merge then.
	quiet := min(settle, 6*time.Second)
	used, since := s.processorTime(), time.Now()
	if used == 0 {
		_, err := (&folderWatch{measure: s.diskBytes}).settledSize(ctx, settle)
		return err
	}
	return poll(ctx, time.Second, settleWait, func() (bool, error) {
		before := used
		if used = s.processorTime(); used-before > busy {
			since = time.Now()
		}
		return time.Since(since) >= quiet, nil
	})
}

func peakResident(status string) int64 {
	kibibytes, _ := strconv.ParseInt(strings.TrimSuffix(procValue(status, "VmHWM"), " kB"), 10, 64)
	return kibibytes << 10
}

// procValue reads one "key: value" line of a file under /proc, or gives "".
func procValue(path, key string) string {
	content, _ := os.ReadFile(path)
	for line := range strings.Lines(string(content)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/pbnjay/memory"
)

func hardware() string {
	return fmt.Sprintf("%d cores of %s, %s of memory, %s/%s", runtime.GOMAXPROCS(0),
		cmp.Or(procValue("/proc/cpuinfo", "model name"), "an unnamed processor"), humanize.IBytes(memory.TotalMemory()), runtime.GOOS, runtime.GOARCH)
}

// peakMemory is the most that the server, and the processes it started, have had resident.
// Both are 0 where there is no /proc.
func (s *server) peakMemory() (own, children int64) {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, status := range statuses {
		if procValue(status, "PPid") == strconv.Itoa(s.pid) {
			children += peakResident(status)
		}
	}
	return peakResident(fmt.Sprintf("/proc/%d/status", s.pid)), children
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

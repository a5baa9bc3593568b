package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// yieldMerges lets the engine's merge threads run only on processors that nothing else wants.
// ClickHouse's own setting for this needs root, and even then senders queue behind merges.
// The threads start with the first table and last as long as the process.
func (p *process) yieldMerges(threads int) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		found := mergeThreads(p.pid())
		for _, id := range found {
			_ = unix.SchedSetAttr(id, &unix.SchedAttr{Policy: unix.SCHED_IDLE, Nice: 19}, 0) // a refusal costs only speed
		}
		if len(found) >= threads {
			return
		}
		select {
		case <-p.exited:
			return
		case <-tick.C:
		}
	}
}

func mergeThreads(pid int) (ids []int) {
	tasks := fmt.Sprintf("/proc/%d/task", pid)
	threads, _ := os.ReadDir(tasks) // none once the process is gone
	for _, thread := range threads {
		name, _ := os.ReadFile(filepath.Join(tasks, thread.Name(), "comm"))
		if id, err := strconv.Atoi(thread.Name()); err == nil && string(name) == "MergeMutate\n" {
			ids = append(ids, id)
		}
	}
	return ids
}

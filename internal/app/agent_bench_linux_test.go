package app_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkAgent sends a backlog from 500 files, half of them containers', and then watches them rest.
func BenchmarkAgent(b *testing.B) {
	const files, idle = 500, 10 * time.Second
	in, admin := withTable(b)
	folder, total, random := b.TempDir(), 0, rand.New(rand.NewPCG(1, 1))
	for file := range files {
		prefix, lines := "", 800
		if file%2 == 0 {
			prefix = time.Now().Format(time.RFC3339Nano) + " stdout F "
		}
		if file < 4 {
			lines = 150_000
		}
		var text []byte
		for range lines {
			text = fmt.Appendf(text, `%s{"level":"info","msg":"order %d was paid by card","trace_id":"%016x%016x","path":"/api/orders","status":200,"duration_ms":%d}`+"\n",
				prefix, random.IntN(1e7), random.Uint64(), random.Uint64(), random.IntN(900))
		}
		require.NoError(b, os.WriteFile(filepath.Join(folder, fmt.Sprint(file, ".log")), text, 0o600))
		total += lines
	}
	for run := 1; b.Loop(); run++ {
		agent := exec.Command(os.Args[0], asLogbay, "send", "--follow", "--url", "http://"+in.address, "--token", admin.Token,
			"--table", "logs", "--state", b.TempDir(), filepath.Join(folder, "*.log"))
		started := time.Now()
		require.NoError(b, agent.Start())
		b.Cleanup(func() { _ = agent.Process.Kill() })
		require.Eventually(b, func() bool { return admin.Search(b, "logs", "").Total >= run*total }, 5*time.Minute, 250*time.Millisecond)
		b.ReportMetric(float64(total)/time.Since(started).Seconds(), "lines/s")
		time.Sleep(time.Second)
		busy, _ := usage(b, agent.Process.Pid)
		time.Sleep(idle)
		all, peak := usage(b, agent.Process.Pid)
		b.ReportMetric(float64(total)/busy.Seconds(), "lines/agent-cpu-s")
		b.ReportMetric(100*(all-busy).Seconds()/idle.Seconds(), "idle-cpu-%")
		b.ReportMetric(peak, "peak-MB")
		require.NoError(b, agent.Process.Signal(os.Interrupt))
		require.NoError(b, agent.Wait())
	}
}

func usage(b *testing.B, pid int) (cpu time.Duration, peakMegabytes float64) {
	read := func(name string) string {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
		require.NoError(b, err)
		return string(text)
	}
	number := func(text string) int {
		n, err := strconv.Atoi(text)
		require.NoError(b, err)
		return n
	}
	const tick, user, system = 10 * time.Millisecond, 13, 14
	stat := strings.Fields(read("stat"))
	peak := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(read("status"))[1]
	return time.Duration(number(stat[user])+number(stat[system])) * tick, float64(number(peak)) * 1024 / 1e6
}
